"""Turning and shrinking arrays of pixels."""

import cv2
import numpy as np

_TURNS = {3: cv2.ROTATE_180, 6: cv2.ROTATE_90_CLOCKWISE, 8: cv2.ROTATE_90_COUNTERCLOCKWISE}


def upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Applies an EXIF orientation. The result is C-contiguous."""
    if orientation in _TURNS:
        return cv2.rotate(pixels, _TURNS[orientation])
    if orientation in (2, 4):
        return cv2.flip(pixels, 1 if orientation == 2 else 0)
    if orientation in (5, 7):
        return upright(cv2.transpose(pixels), 1 if orientation == 5 else 3)
    return np.ascontiguousarray(pixels)


def shrink(pixels: np.ndarray, long_edge: int) -> np.ndarray:
    """Never enlarges."""
    height, width = pixels.shape[:2]
    scale = long_edge / max(height, width)
    if scale >= 1:
        return pixels
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
