"""Telling the zeros that a stopped copy leaves at a file's end from a picture that is really black there."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import rawpy

from engine.files.containers.reader import Reader

LONGEST_PADDING = 1 << 15  # that cameras usually put after their data
_BLOCK = 1 << 16
_BANDS, _FEWEST_LOST, _DIMMEST_LOST = 16, 12, 8


def start_of_zeros(file: Reader) -> int:
    """The file's length without the zeros that it ends in."""
    for start in reversed(range(0, file.size, _BLOCK)):
        if kept := len(file.read(start, _BLOCK).rstrip(b"\0")):
            return start + kept
    return 0


def breaks_off(above: np.ndarray, last: np.ndarray) -> bool:
    """Whether a picture's last row that is not all zeros stops short, though the row above it goes on.

    A black border starts with a whole row, and a subject on black narrows or fades first.
    """
    cut = len(np.trim_zeros(last, "b"))
    lost, before = above[cut:], slice(max(0, cut - 64), cut)
    return bool(
        cut
        and np.count_nonzero(lost) >= _FEWEST_LOST
        and lost.mean() >= _DIMMEST_LOST
        and last[before].mean() >= above[before].mean() / 2
        and all(band.any() for band in np.array_split(above, _BANDS))
    )


def sensor_data_is_cut(raw: Any, path: Path) -> bool:
    """Of a RAW that has been unpacked."""
    rows = _rows(raw)
    is_biased = raw.raw_image_visible.ndim == 2 and min(raw.black_level_per_channel) >= 16
    if is_biased and not rows[-max(32, len(rows) // 50) :].any():  # such a sensor never reads zero
        return True
    with path.open("rb") as opened:
        start = start_of_zeros(file := Reader(opened))
        zeros = file.size - start
        if zeros < _FEWEST_LOST:
            return False
        last = next((row for row in range(len(rows) - 1, 1, -1) if rows[row].any()), 0)
        if last and breaks_off(rows[last - 2], rows[last]):  # two rows up, a mosaic has the same colours
            return True
        if zeros <= LONGEST_PADDING:
            return False
        return _zeros_became_pixels(rows, file.read(0, start + 64).ljust(file.size, b"\1"))


def _zeros_became_pixels(rows: np.ndarray, refilled: bytes) -> bool:
    """Compressed data makes junk of zeros. With other bytes in their place, the junk is what changes."""
    with rawpy.RawPy() as other:
        try:
            other.open_buffer(io.BytesIO(refilled))
            other.unpack()
        except rawpy.LibRawError:
            return bool(rows[-1].any())
        changed = _rows(other)
        return changed.shape == rows.shape and bool(rows.any(where=changed != rows))


def _rows(raw: Any) -> np.ndarray:
    return raw.raw_image_visible.reshape(len(raw.raw_image_visible), -1)
