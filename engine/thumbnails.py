"""The fixed-size copies of a photo that the networks see, and their statistics."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from engine.guided import smoothstep
from engine.render.light import guide_of

SMALL = 96  # side of the small copy, whatever the photo's shape
GRID = 48  # side of what the convolutions see, and of the maps that they make
LUMA = (0.2126, 0.7152, 0.0722)
_QUANTILES = (0.001, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999)
QUANTILE_COUNT = 7 * len(_QUANTILES)


def to_grid(small: Tensor) -> Tensor:
    return F.avg_pool2d(small, SMALL // GRID)


def brightest(picture: Tensor) -> Tensor:
    """The largest channel: (B, 3, H, W) to (B, 1, H, W)."""
    return picture.amax(1, keepdim=True)


def luma(picture: Tensor) -> Tensor:
    return (picture * picture.new_tensor(LUMA).view(3, 1, 1)).sum(-3, keepdim=True)


def colour_quantiles(small: Tensor) -> Tensor:
    """(B, QUANTILE_COUNT), of each channel, the brightest and the darkest, and two colour differences."""
    red, green, blue = (sample := small[..., ::2, ::2].flatten(2)).unbind(1)
    planes = [red, green, blue, sample.amax(1), sample.amin(1), red - green + 0.5, blue - green + 0.5]
    ranks = [round(share * (GRID * GRID - 1)) for share in _QUANTILES]
    ordered = np.sort(torch.stack(planes, 1).cpu().numpy())  # far faster than torch's sort
    return torch.from_numpy(ordered[..., ranks]).flatten(1).to(small.device)


def pivot_of(small: Tensor) -> Tensor:
    """The tone that the guide centres on, (B, 1, 1, 1)."""
    return brightest(small).clamp_min(0).mean((2, 3), keepdim=True) + 0.01


def guide_for(picture: Tensor, pivot: Tensor) -> Tensor:
    return guide_of(brightest(picture).clamp_min(0), pivot)


def colourfulness(small: Tensor) -> Tensor:
    """0 for black and white, which no network may tint, and 1 for any colour photo, however dark."""
    tint = (small - luma(small)).abs().amax(1).quantile(0.995)
    return smoothstep(tint / pivot_of(small).squeeze(), 0.01, 0.035)
