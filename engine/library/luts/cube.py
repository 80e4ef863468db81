"""What a .cube file holds, and what that does to a colour."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.ops import NUMPY
from engine.models.flowlut.table import add_table, flat_table, lattice

UNIT = np.array([[0.0] * 3, [1.0] * 3])
_VIDEO_BLACK, _VIDEO_SPAN = 64 / 1023, 876 / 1023


@dataclass(frozen=True, eq=False)
class Table:
    values: np.ndarray  # a curve for each channel, (side, 3), or (blue, green, red, 3)
    domain: np.ndarray  # (2, 3): the colours that its first and last entries stand for

    def apply(self, colours: np.ndarray) -> np.ndarray:
        """On (..., 3). A colour outside the domain is taken for the nearest one inside."""
        side, (low, high) = len(self.values), self.domain
        inside = np.moveaxis(((colours - low) / (high - low)).clip(0, 1), -1, 0)
        if self.values.ndim == 2:
            steps = np.linspace(0, 1, side)
            return np.stack([np.interp(inside[c], steps, self.values[:, c]) for c in range(3)], -1)
        return np.stack(add_table(NUMPY, inside, self._changes, float(side)), -1)

    @cached_property
    def _changes(self) -> np.ndarray:
        return flat_table(self.values - lattice(len(self.values)))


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
