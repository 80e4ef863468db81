"""Developing a Bayer mosaic with the kernel, in blocks on all cores."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from engine.backends.cpu.kernels.calling import Buffer, kernel
from engine.core.threads import spans, spread
from engine.core.turning import Frame, turned, turned_frame

TILE = 32, 128  # rows and columns that the kernel takes at once
MARGIN = 24  # sites around a tile that it may read: ten that count, and room to spare
_BLOCK = 8 * TILE[0], 8 * TILE[1]


@dataclass(frozen=True, eq=False)
class Mosaic:
    counts: np.ndarray  # (H, W) uint16, at least 2x2, with any strides
    colours: np.ndarray  # (2, 2) of the first sites: 0 is red, 2 is blue, and 1 and 3 are the greens
    blacks: np.ndarray  # (4,) for each of those colours
    gains: np.ndarray  # (4,) from counts above black to balanced light, in which the first to clip is at 1
    ceiling: float  # the light that 65535 stands for in the result
    matrix: np.ndarray  # (3, 3) from the sensor's colours to the result's


def demosaic(mosaic: Mosaic, frame: Frame, orientation: int = 1) -> np.ndarray:
    """The frame, upright, as (H, W, 3) uint16. The mosaic is what is turned, being a third of the size."""
    height, width = mosaic.counts.shape
    if min(height, width) < 2 or mosaic.counts.dtype != np.uint16:
        raise ValueError("not a Bayer mosaic")
    run, sites = kernel("demosaic:define", *TILE), turned(mosaic.counts, orientation)
    corners = np.tile(mosaic.colours, (2, 2))[: 2 + height % 2, : 2 + width % 2]  # the same as the mosaic's
    colours = turned(corners, orientation)[:2, :2]
    red = np.argwhere(colours == 0)[0]
    cell = np.roll(colours, tuple(red), (0, 1)).ravel()
    numbers = mosaic.blacks[cell], mosaic.gains[cell], mosaic.matrix * 65535 / mosaic.ceiling, mosaic.ceiling
    settings = [Buffer(np.ravel(values).astype(np.float32)) for values in numbers]
    rows, columns = turned_frame(frame, (height, width), orientation)
    result = np.empty((rows.stop - rows.start, columns.stop - columns.start, 3), np.uint16)

    def develop(block: tuple[slice, slice]) -> None:
        part = result[block]
        first = np.array([rows.start + block[0].start, columns.start + block[1].start])
        skipped = (first - red) % 2  # the kernel starts on red, and works in whole tiles
        height, width = shape = -(-(skipped + part.shape[:2]) // TILE) * TILE
        counts = _mirrored(sites, first - skipped - MARGIN, shape + 2 * MARGIN)
        pixels = np.empty((height, width, 3), np.uint16)
        run(Buffer(counts, -MARGIN, -MARGIN), *settings, pixels.reshape(height // 2, 2, -1, 6).view(np.int32))
        part[:] = pixels[skipped[0] :, skipped[1] :][: len(part), : part.shape[1]]

    # Two short of whole tiles, which leaves room to start a site early.
    spread(develop, list(product(spans(len(result), _BLOCK[0] - 2), spans(result.shape[1], _BLOCK[1] - 2))))
    return result


def _mirrored(counts: np.ndarray, first: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """A contiguous copy of a region that may overhang. A mirror on the outermost sites keeps the pattern."""
    start, stop = np.maximum(first, 0), np.minimum(first + shape, counts.shape)
    inside = np.ascontiguousarray(counts[start[0] : stop[0], start[1] : stop[1]])
    overhang = np.stack([start - first, first + shape - stop], 1)
    return np.pad(inside, overhang, "reflect") if overhang.any() else inside
