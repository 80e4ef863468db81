"""Turning and shrinking arrays of pixels."""

import cv2
import numpy as np

from engine.core.view import fit_within

Frame = tuple[slice, slice]  # rows and columns, each with its start and its stop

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


def turned(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """What `upright` gives, as a view."""
    swapped, down, across = _steps(orientation)
    return (pixels.swapaxes(0, 1) if swapped else pixels)[::down, ::across]


def turned_frame(frame: Frame, shape: tuple[int, ...], orientation: int) -> Frame:
    """Where a frame in a picture of this height and width lies once that is upright."""
    swapped, *steps = _steps(orientation)
    order = -1 if swapped else 1
    rows, columns = (
        span if step > 0 else slice(length - span.stop, length - span.start)
        for span, length, step in zip(frame[::order], shape[::order], steps, strict=True)
    )
    return rows, columns


def whole_frame(shape: tuple[int, ...]) -> Frame:
    return slice(0, shape[0]), slice(0, shape[1])


def _steps(orientation: int) -> tuple[bool, int, int]:
    """Whether rows become columns, and which way each then runs."""
    down = -1 if orientation in (3, 4, 7, 8) else 1
    across = -1 if orientation in (2, 3, 6, 7) else 1
    return 5 <= orientation <= 8, down, across


def shrink(pixels: np.ndarray, long_edge: int) -> np.ndarray:
    """Never enlarges."""
    height, width = pixels.shape[:2]
    if max(height, width) <= long_edge:
        return pixels
    return cv2.resize(pixels, fit_within((width, height), long_edge), interpolation=cv2.INTER_AREA)
