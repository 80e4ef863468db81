"""How much brighter one picture is than another."""

import numpy as np

from engine.core.colour import decode_srgb
from engine.core.ops import NUMPY
from engine.models.small_copies import luma

MEASURED = (0.002, 0.3)  # below this lies noise, and above it the shoulder
_LEVELS = 65535
_LIGHT = decode_srgb(NUMPY, np.linspace(0, 1, _LEVELS + 1, dtype=np.float32))  # quicker than the power


def stops_between(before: np.ndarray, after: np.ndarray) -> float:
    """The median log2 ratio of linear luminance, between sRGB-encoded pictures (..., 3, H, W)."""
    levels = (np.stack([before, after]).clip(0, 1) * _LEVELS + 0.5).astype(np.intp)
    both = luma(_LIGHT.take(levels)).reshape(2, -1)
    measured, not_black = ((both > MEASURED[0]) & (both < MEASURED[1])).all(0), (both > 1e-7).all(0)
    # With too few in range it is the gain applied, which shows best on what rises above the noise.
    for wider in (not_black & (both > MEASURED[0]).any(0), not_black):
        if measured.mean() < 0.01:
            measured = wider
    return float(np.log2(np.median(both[1][measured] / both[0][measured]))) if measured.any() else 0.0
