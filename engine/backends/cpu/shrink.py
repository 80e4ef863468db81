"""Shrinking a plane on a CPU, several times faster than OpenCV does at an uneven scale."""

import cv2
import numpy as np

from engine.backends.cpu.kernels.calling import Buffer, kernel
from engine.core.areas import areas
from engine.core.threads import spans, spread
from engine.core.view import Size

_LEAST_PIXELS = 2**18
_LEAST_ROW = 128  # numbers that the kernel takes at once
_STRIP_ROWS = 32


def shrink_halide(plane: np.ndarray, size: Size, widen: bool = False) -> np.ndarray:
    height, width, channels = plane.shape
    if height * width < _LEAST_PIXELS or width * channels < _LEAST_ROW or size[0] > width or size[1] > height:
        return np.atleast_3d(
            cv2.resize(plane * np.uint16(257) if widen else plane, size, interpolation=cv2.INTER_AREA)
        )
    result = np.empty((size[1], size[0], channels), np.uint16 if widen else plane.dtype)
    down, across = (
        kernel("shrink:define_down", plane.dtype.name),
        kernel("shrink:define_across", result.dtype.name),
    )
    numbers = np.ascontiguousarray(plane).reshape(height, -1)
    (tops, heights), (lefts, widths) = areas(height, size[1]), areas(width, size[0])
    rows_of, columns_of = (
        list(map(Buffer, (numbers, tops, heights))),
        list(map(Buffer, (lefts, widths * (257 if widen else 1)))),
    )

    def shrink_strip(rows: slice) -> None:
        lines = np.empty((rows.stop - rows.start, numbers.shape[1] + 3), np.float32)
        lines[:, -3:] = 0
        down(*rows_of, Buffer(lines[:, :-3], rows.start))
        fours = np.empty((len(lines), size[0], 4), result.dtype)
        across(lines, *columns_of, channels, fours)
        for channel in range(channels):
            result[rows, :, channel] = fours[..., channel]

    spread(shrink_strip, spans(size[1], _STRIP_ROWS))
    return result
