"""What learning has to say: how far it has got, why it stopped, or how close the style came."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

Stage = Literal["reading", "learning", "checking"]
OnProgress = Callable[[float], None]  # takes the share that is done, and raises to cancel


class LeftOut(NamedTuple):
    path: Path
    why: str  # one line, without the path


class LearningError(Exception):
    """The folders cannot be learnt from. The message is one line, and `left_out` may explain it."""

    def __init__(self, message: str, left_out: Sequence[LeftOut] = ()) -> None:
        super().__init__(message)
        self.left_out = tuple(left_out)


class CancelledError(Exception):
    """Learning was cancelled, and nothing was saved."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """A pair that was set aside. Its pictures are 8-bit sRGB, (H, W, 3), all of one small size."""

    original: Path
    before: np.ndarray  # as shot
    styled: np.ndarray
    finished: np.ndarray  # the user's export
    distance_before: float  # mean ΔE2000 from `finished`
    distance_after: float


@dataclass(frozen=True, eq=False)
class Report:
    name: str
    path: Path
    learnt_from: int  # pairs
    spare: int  # pairs that were not read, since there were plenty
    left_out: tuple[LeftOut, ...]
    comparisons: tuple[Comparison, ...]  # at least one

    @property
    def distance_before(self) -> float:
        return float(np.mean([comparison.distance_before for comparison in self.comparisons]))

    @property
    def distance_after(self) -> float:
        return float(np.mean([comparison.distance_after for comparison in self.comparisons]))

    @property
    def improvement(self) -> float:
        """The share of the distance that the style closes; below 0 if it leads away."""
        return (self.distance_before - self.distance_after) / max(self.distance_before, 0.01)

    @property
    def summary(self) -> str:
        count, share = len(self.comparisons), self.improvement
        verdict = f"{share:.0%} of the way" if share > 0 else "no closer than the originals"
        return (
            f"Learnt {self.name!r} from {self.learnt_from} pairs. "
            f"On {count} pair{'s' * (count != 1)} set aside, "
            f"ΔE2000 from your exports went from {self.distance_before:.1f} to {self.distance_after:.1f}: "
            f"{verdict}."
        )

    def sheet(self) -> np.ndarray:
        """One picture of the comparisons, a row each: as shot, in the style, and the user's export."""
        rows = [(one.before, one.styled, one.finished) for one in self.comparisons]
        gap, width = 4, max(before.shape[1] for before, *_ in rows)

        def framed(picture: np.ndarray) -> np.ndarray:
            room = width - picture.shape[1]
            margins = (gap, gap), (gap + room // 2, gap + room - room // 2), (0, 0)
            return np.pad(picture, margins, constant_values=48)

        return np.vstack([np.hstack([framed(picture) for picture in row]) for row in rows])
