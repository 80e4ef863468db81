"""How far a result is from its target, and how much of a fault an edit removes."""

from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from engine.core.arrays import stretched
from engine.core.colour import decode_srgb
from engine.core.guided import smoothstep
from engine.models.small_copies import SMALL, luma, to_grid
from engine.models.tensor_ops import TORCH
from engine.training.auto.dice import Dice
from engine.training.auto.faults import backlit, cast_of, exposed, unevenly_lit, veiled
from engine.training.auto.finishing import finished
from engine.training.auto.shots import ShotMaker
from engine.training.losses import psnr

_LIKENESS = 20.0
_GREYING_COST, _DIMMING_COST = 150, 16
_TO_XYZ = ((0.4339, 0.3762, 0.1899), (0.2126, 0.7152, 0.0722), (0.0177, 0.1095, 0.8728))  # over white's


def _everywhere(photos: Tensor, value: float) -> Tensor:
    return photos.new_full((1, 1, 1, 1), value)


STANDARD_FAULTS: dict[str, Callable[[Tensor], Tensor]] = {
    "-1.5 stops": lambda photos: exposed(photos, _everywhere(photos, -1.5)),
    "-0.85 stops": lambda photos: exposed(photos, _everywhere(photos, -0.85)),
    "+0.8 stops": lambda photos: exposed(photos, _everywhere(photos, 0.8)),
    "warm": lambda photos: exposed(photos, cast_of(_everywhere(photos, 0.6), _everywhere(photos, 0))),
    "cool": lambda photos: exposed(photos, cast_of(_everywhere(photos, -0.6), _everywhere(photos, 0))),
    "haze": lambda photos: veiled(photos, _everywhere(photos, 0.15), 0.8),
}


def _lab(pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    light = decode_srgb(TORCH, torch.lerp(pictures.clamp(0, 1), pictures, 0.1)).unbind(1)
    shares = (row[0] * light[0] + row[1] * light[1] + row[2] * light[2] for row in _TO_XYZ)
    x, y, z = (torch.where(v > 0.008856, v.clamp_min(0.008) ** (1 / 3), 7.787 * v + 16 / 116) for v in shares)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def colour_error(pictures: Tensor, targets: Tensor) -> Tensor:
    """Near to the mean ΔE2000, (B,), and smooth."""
    (light, a, b), (wanted_light, wanted_a, wanted_b) = _lab(pictures), _lab(targets)
    by_chroma = 1 + 0.03 * torch.hypot(wanted_a, wanted_b).detach()
    colour = (1.5 * (a - wanted_a) ** 2 + (b - wanted_b) ** 2) / by_chroma**2
    return (0.7 * (light - wanted_light) ** 2 + colour + 0.01).sqrt().mean((1, 2))


def shot_error(shots: Tensor, results: Tensor, targets: Tensor) -> Tensor:
    """Both shots of a scene should come near the target, and, where that is in doubt, near each other."""
    errors = colour_error(results, targets)
    # As a share, or a cast would count for half as much as a wrong exposure.
    unlike = colour_error(*results.chunk(2)) / (colour_error(*shots.chunk(2)) + 3)
    return F.smooth_l1_loss(errors, 0 * errors, beta=3).mean() + _LIKENESS * unlike.mean()


def harm(shots: Tensor, results: Tensor, targets: Tensor) -> Tensor:
    """What offends more than its ΔE says: white that turns grey, and things that get darker for no reason."""
    before, after, wanted = map(luma, (shots, results, targets))
    greyed = smoothstep(shots.amin(1, keepdim=True), 0.9, 0.98) * (0.94 - after).relu()
    dimmed = (torch.minimum(before, wanted) - after).relu()
    return (_GREYING_COST * greyed + _DIMMING_COST * dimmed).mean()


def validate(edit: Callable[[Tensor], Tensor], shots: ShotMaker) -> dict[str, float]:
    """`edit` takes views, and gives results on the grid."""

    def plain(views: Tensor) -> Tensor:
        return to_grid(stretched(views, SMALL, SMALL))

    figures = {}
    if shots.pairs_aside:
        figures["pairs PSNR"] = psnr(edit(shots.pairs_aside[0]), plain(shots.pairs_aside[1])).mean().item()
    if (photos := shots.photos_aside) is not None:
        for name, local_fault in (
            ("backlit", backlit),
            ("uneven light", unevenly_lit),
        ):  # which no table can mend
            views = local_fault(photos, Dice(photos, np.random.default_rng(0)))
            figures[f"{name} PSNR"] = (
                psnr(edit(views), to_grid(finished(stretched(photos, SMALL, SMALL)))).mean().item()
            )
        good = edit(photos)
        figures["finished moves"] = colour_error(good, plain(photos)).mean().item()
        for name, fault in STANDARD_FAULTS.items():
            views = fault(photos)
            left = colour_error(edit(views), good).mean() / colour_error(plain(views), plain(photos)).mean()
            figures[f"{name} removed"] = 1 - left.item()
    return figures
