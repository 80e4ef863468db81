"""Resampling 16-bit linear pixels along a smooth map, with a gain, in one pass."""

import numpy as np

from engine.backends.cpu.kernels.calling import Buffer, kernel
from engine.core.threads import spans, spread

GRID_STEP = 32
SMALLEST_SIDE = 6
_RUN = 64  # pixels of a row that the kernel takes at once
_STRIP = 128


def grid_rows(rows: slice) -> list[int]:
    """Every GRID_STEP-th, and then the last."""
    return [*range(rows.start, rows.stop, GRID_STEP), rows.stop - 1]


def warp(
    pixels: np.ndarray, across: np.ndarray, down: np.ndarray, gains: np.ndarray, height: int
) -> np.ndarray:
    """The grids give each pixel's origin and gain, for the result's `grid_rows`.

    A place outside the picture is its nearest edge.
    """
    lines, width = across.shape
    fits = across.shape == down.shape == gains.shape and lines == len(grid_rows(slice(0, height)))
    if not fits or min(pixels.shape[:2]) < SMALLEST_SIDE or pixels.shape[2] != 3 or pixels.dtype != np.uint16:
        raise ValueError("the pixels or their grids have the wrong shape")
    result = np.empty((height, max(width, _RUN), 3), np.uint16)
    grids = [Buffer(_evenly_spaced(grid, height, result.shape[1])) for grid in (across, down, gains)]
    run, source = kernel("warp:define", _RUN, GRID_STEP), Buffer(pixels.ravel())
    spread(
        lambda rows: run(source, pixels.shape[1], len(pixels), *grids, Buffer(result[rows], rows.start)),
        spans(height, _STRIP),
    )
    return np.ascontiguousarray(result[:, :width])


def _evenly_spaced(grid: np.ndarray, height: int, width: int) -> np.ndarray:
    """With its last row carried on to a whole step, and only numbers: NaN has no nearest edge."""
    even = np.zeros((len(grid), width), np.float32)
    even[:, : grid.shape[1]] = np.nan_to_num(grid).clip(-1e6, 1e6)
    even[-1] = even[-2] + (even[-1] - even[-2]) * (GRID_STEP / max((height - 1) % GRID_STEP, 1))
    return even
