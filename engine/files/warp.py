"""Resampling 16-bit linear pixels along a smooth map, with a gain, in one pass."""

import numpy as np

from engine.cores import spans, spread
from engine.kernels.calling import Buffer, kernel

GRID_STEP = 32
SMALLEST_SIDE = 6
_RUN = 64  # pixels of a row that the kernel takes at once
_STRIP = 128


def warp(
    pixels: np.ndarray, across: np.ndarray, down: np.ndarray, gains: np.ndarray, height: int
) -> np.ndarray:
    """The grids give each pixel's origin and gain, for every GRID_STEP-th row of the result.

    They must reach a row beyond the last. A place outside the picture is its nearest edge.
    """
    lines, width = across.shape
    fits = across.shape == down.shape == gains.shape and (lines - 1) * GRID_STEP >= height
    if not fits or min(pixels.shape[:2]) < SMALLEST_SIDE or pixels.shape[2] != 3 or pixels.dtype != np.uint16:
        raise ValueError("the pixels or their grids have the wrong shape")
    result = np.empty((height, max(width, _RUN), 3), np.uint16)
    spare = (0, 0), (0, result.shape[1] - width)
    # A place that is not a number has no nearest edge.
    finite = (np.nan_to_num(grid).clip(-1e6, 1e6).astype(np.float32, "C") for grid in (across, down, gains))
    grids = [Buffer(np.pad(grid, spare)) for grid in finite]
    run, source = kernel("demosaic:define_warp", _RUN, GRID_STEP), Buffer(pixels.ravel())
    spread(
        lambda rows: run(source, pixels.shape[1], len(pixels), *grids, Buffer(result[rows], rows.start)),
        spans(height, _STRIP),
    )
    return np.ascontiguousarray(result[:, :width])
