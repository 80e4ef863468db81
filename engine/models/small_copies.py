"""The fixed-size copies of a photo that the networks see, and their statistics."""

import numpy as np

from engine.core.arrays import Array, lerp, namespace, on_host, pooled, to_device
from engine.core.guided import blur, smoothstep
from engine.models.illumflow.light import guide_of

SMALL = 96  # side of the small copy, whatever the photo's shape
GRID = 48  # side of what the convolutions see, and of the maps that they make
LUMA = (0.2126, 0.7152, 0.0722)
_UNLIT_SHARE = 0.965  # of a picture that has lamps in it


def ordered(planes: Array) -> Array:
    """(B, C, H, W) to (B, C, H·W). numpy's sort is many times faster than torch's."""
    return to_device(planes, np.sort(on_host(planes.reshape(*planes.shape[:2], -1))))


def to_grid(small: Array) -> Array:
    return pooled(small, SMALL // GRID)


def brightest(picture: Array) -> Array:
    """The largest channel: (B, 3, H, W) to (B, 1, H, W)."""
    return namespace(picture).amax(picture, axis=1, keepdims=True)


def luma(picture: Array) -> Array:
    return sum(share * picture[..., c : c + 1, :, :] for c, share in enumerate(LUMA))


def pivot_of(small: Array) -> Array:
    """The tone that the guide centres on, (B, 1, 1, 1)."""
    return brightest(small).clip(0).mean(axis=(2, 3), keepdims=True) + 0.01


def guide_for(picture: Array, pivot: Array) -> Array:
    return guide_of(brightest(picture).clip(0), pivot)


def colourfulness(small: np.ndarray) -> float:
    """0 for black and white, which no network may tint, and 1 for any colour photo, however dark."""
    tint = np.quantile(abs(small - luma(small)).max(1), 0.995)
    return float(smoothstep(tint / pivot_of(small).item(), 0.01, 0.035))


def without_lamps(small: Array) -> Array:
    """Small lights that far outshine the rest take its mean colour. They say nothing of how it is lit."""
    light = brightest(small)
    rest = ordered(light)[..., round(_UNLIT_SHARE * light.shape[2] * light.shape[3])][..., None, None]
    kept = (1 - 12 * blur(smoothstep(light / (rest + 0.01), 2.2, 3.2), 0.8)).clip(1e-6, 1)  # nor their rims
    usual = (small * kept).mean(axis=(2, 3), keepdims=True) / kept.mean(axis=(2, 3), keepdims=True)
    return lerp(usual, small, kept)
