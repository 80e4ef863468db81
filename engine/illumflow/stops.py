"""How much brighter one picture is than another."""

import torch
from torch import Tensor

from engine.render.colour import decode_srgb
from engine.render.ops import TORCH
from engine.thumbnails import luma

MEASURED = (0.002, 0.3)  # below this lies noise, and above it the shoulder


def stops_between(before: Tensor, after: Tensor) -> float:
    """The median log2 ratio of linear luminance, between sRGB-encoded pictures (..., 3, H, W)."""
    both = luma(decode_srgb(TORCH, torch.stack([before, after]).clamp(0, 1))).flatten(1)
    measured, not_black = ((both > MEASURED[0]) & (both < MEASURED[1])).all(0), (both > 1e-7).all(0)
    # With too few in range it is the gain applied, which shows best on what rises above the noise.
    for wider in (not_black & (both > MEASURED[0]).any(0), not_black):
        if measured.float().mean() < 0.01:
            measured = wider
    return float((both[1] / both[0])[measured].log2().median()) if measured.any() else 0.0
