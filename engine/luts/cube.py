"""What a .cube file holds, and what that does to a colour."""

import hashlib
from dataclasses import dataclass

import numpy as np

UNIT = np.array([[0.0] * 3, [1.0] * 3])
_VIDEO_BLACK, _VIDEO_SPAN = 64 / 1023, 876 / 1023


@dataclass(frozen=True, eq=False)
class Table:
    values: np.ndarray  # a curve for each channel, (side, 3), or (blue, green, red, 3)
    domain: np.ndarray  # (2, 3): the colours that its first and last entries stand for

    def apply(self, colours: np.ndarray) -> np.ndarray:
        """On (..., 3). A colour outside the domain is taken for the nearest one inside."""
        side, (low, high) = len(self.values), self.domain
        places = ((colours - low) / (high - low)).clip(0, 1) * (side - 1)
        cells = np.minimum(places.astype(int), side - 2)
        shares = places - cells
        if self.values.ndim == 2:
            below, above = (self.values[cells + step, np.arange(3)] for step in (0, 1))
            return below + shares * (above - below)
        # Tetrahedral: cross the cell one axis at a time, that with the largest share first.
        rows, strides = self.values.reshape(-1, 3), side ** np.arange(3)
        axes = np.argsort(-shares, -1)
        shares, corner = np.take_along_axis(shares, axes, -1), cells @ strides
        result = rows[corner]
        for turn in range(3):
            before, corner = corner, corner + strides[axes[..., turn]]
            result = result + shares[..., turn, None] * (rows[corner] - rows[before])
        return result


@dataclass(frozen=True, eq=False)
class Cube:
    tables: tuple[Table, ...]  # a 1D one, a 3D one, or a 1D shaper and then a 3D one
    video_in: bool = False  # it expects black at 64 and white at 940, of 1023
    video_out: bool = False

    @property
    def digest(self) -> str:
        """Of the numbers alone, so it survives new comments and line ends. Saved edits hold it."""
        digest = hashlib.sha256(bytes([self.video_in, self.video_out]))
        for table in self.tables:
            for part in (table.values.shape, table.domain, table.values):
                digest.update((np.asarray(part, np.float32) + 0).astype("<f4").tobytes())  # −0 + 0 is 0
        return digest.hexdigest()[:32]

    @property
    def is_plain(self) -> bool:
        """Whether it is just one 3D table over 0..1."""
        first = self.tables[0]
        in_video_range = self.video_in or self.video_out
        return first.values.ndim == 4 and np.array_equal(first.domain, UNIT) and not in_video_range

    def apply(self, colours: np.ndarray) -> np.ndarray:
        if self.video_in:
            colours = _VIDEO_BLACK + _VIDEO_SPAN * colours
        for table in self.tables:
            colours = table.apply(colours)
        return (colours - _VIDEO_BLACK) / _VIDEO_SPAN if self.video_out else colours
