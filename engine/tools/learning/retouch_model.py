"""How a photographer retouches, in few numbers: sliders that follow the photo, and then one LUT for all.

Twenty pairs can settle these, where they cannot settle a network. FlowLUT is then trained to imitate them.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from engine.models.small_copies import LUMA
from engine.tools.learning.rules import Rule
from engine.tools.learning.shared_lut import apply_lut
from engine.tools.learning.statistics import measure

# Each slider, and the statistics that it may follow.
SLIDERS = {
    "black": "tone",
    "exposure": "tone",
    "gamma": "tone",
    "luma's gamma": "tone",
    "contrast": "tone",
    "warmth": "warmth",
    "tint": "tint",
    "black's warmth": "warmth",
    "black's tint": "tint",
    "saturation": "colour",
}
_WIDTHS = [1, 1, 1, 1, 1, 2, 2, 1]
_LUMA = torch.tensor([LUMA])
_CASTS = torch.tensor([[0.5, 0, -0.5], [-1 / 3, 2 / 3, -1 / 3]])


def apply_sliders(colours: Tensor, settings: Tensor) -> Tensor:
    """Colours (B, 3, N) with each photo's sliders (B, 10), which change nothing at zero."""
    black, exposure, gamma, luma_gamma, contrast, cast, black_cast, saturation = settings.split(_WIDTHS, 1)
    floor, gain = 0.5 * (black + black_cast @ _CASTS), (exposure + cast @ _CASTS).exp()
    colours = ((colours - floor[..., None]) * gain[..., None]).clamp(0, 1)
    colours = ((colours + 0.002).log() * gamma.exp()[..., None]).exp()
    colours = colours * ((_LUMA @ colours + 0.002).log() * luma_gamma.expm1()[..., None]).exp()
    contrast = contrast.clamp(-0.8, 0.5)  # any more would reverse tones
    colours = colours + 2 * contrast[..., None] * colours * (1 - colours).relu() * (2 * colours - 1)
    grey = _LUMA @ colours
    return (grey + (colours - grey) * (2 * saturation).exp()[..., None]).clamp(0, 1)


def predict_sliders(rules: list[Rule], statistics: dict[str, np.ndarray]) -> Tensor:
    columns = [rule(statistics[kind]) for rule, kind in zip(rules, SLIDERS.values(), strict=True)]
    return torch.from_numpy(np.stack(columns, 1)).float()


class RetouchModel(NamedTuple):
    rules: list[Rule]  # one for each slider
    lut: Tensor

    def apply(self, colours: Tensor, smalls: Tensor) -> Tensor:
        """To colours (B, 3, N) of the photos whose small copies are given."""
        settings = predict_sliders(self.rules, measure(smalls.numpy()))
        return apply_lut(apply_sliders(colours, settings), self.lut)
