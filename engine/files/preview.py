"""A quick, small look at a photo, for thumbnails."""

from pathlib import Path

import numpy as np

from engine.core.film import film_curve
from engine.core.photo import Photo
from engine.core.spaces import HEADROOM, STORED, linear_to_srgb
from engine.core.turning import shrink
from engine.files.read import open_photo, reading


def read_preview(path: Path, long_edge: int) -> np.ndarray:
    """Upright 8-bit sRGB, (H, W, 3), never enlarged; transparency shows white. Raises `PhotoError`."""
    with reading():
        return small_srgb(open_photo(path).draft(long_edge), long_edge)


def small_srgb(photo: Photo, long_edge: int) -> np.ndarray:
    pixels = shrink(photo.pixels, long_edge)
    shown = pixels / np.float32(np.iinfo(pixels.dtype).max)
    if encoding := photo.encoding:
        light = np.interp(shown, STORED, encoding.curve) @ encoding.matrix.T
        shown = (
            film_curve(light.clip(0, HEADROOM)) if photo.scene_linear else linear_to_srgb(light.clip(0, 1))
        )
    if photo.alpha is not None:
        opacity = shrink(photo.alpha, long_edge)[..., None] / np.iinfo(photo.alpha.dtype).max
        shown = 1 + (shown - 1) * opacity
    return (shown * 255 + 0.5).astype(np.uint8)
