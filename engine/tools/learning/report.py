"""What learning has to say: how far it has got, and how close the style came."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from engine.tools.learning.errors import LeftOut

Stage = Literal["reading", "learning", "checking"]


class Progress(NamedTuple):
    stage: Stage
    share: float  # of the whole job, 0 to 1; it never falls


@dataclass(frozen=True, eq=False)
class Trial:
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
    trials: tuple[Trial, ...]  # at least one

    @property
    def distance_before(self) -> float:
        return float(np.mean([trial.distance_before for trial in self.trials]))

    @property
    def distance_after(self) -> float:
        return float(np.mean([trial.distance_after for trial in self.trials]))

    @property
    def closed(self) -> float:
        """The share of the distance that the style closes; below 0 if it leads away."""
        return (self.distance_before - self.distance_after) / max(self.distance_before, 0.01)

    @property
    def summary(self) -> str:
        count = len(self.trials)
        verdict = f"{self.closed:.0%} of the way" if self.closed > 0 else "no closer than the originals"
        return (
            f"Learnt {self.name!r} from {self.learnt_from} pairs. "
            f"On {count} pair{'s' * (count != 1)} set aside, "
            f"ΔE2000 from your exports went from {self.distance_before:.1f} to {self.distance_after:.1f}: "
            f"{verdict}."
        )

    def sheet(self) -> np.ndarray:
        """One picture of the trials, a row each: as shot, in the style, and the user's export."""
        gap, width = 4, max(trial.before.shape[1] for trial in self.trials)

        def framed(picture: np.ndarray) -> np.ndarray:
            room = width - picture.shape[1]
            margins = (gap, gap), (gap + room // 2, gap + room - room // 2), (0, 0)
            return np.pad(picture, margins, constant_values=48)

        rows = ((trial.before, trial.styled, trial.finished) for trial in self.trials)
        return np.vstack([np.hstack([framed(picture) for picture in row]) for row in rows])
