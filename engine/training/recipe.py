"""Everything that decides what a training run produces."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

DEFAULT_STEPS = {
    "meter": 3600,
    "flowlut": 3000,
    "tdn": 1000,
    "crfi": 24000,
    "crfr": 40000,
    "crfr-quick": 36000,
}
ABLATIONS = ("flow", "priors", "lpips", "slimming", "consistency")


class TrainingError(Exception):
    """A run cannot start; the message says why."""


@dataclass(frozen=True)
class Recipe:
    model: str
    pairs: Sequence[Path]  # folders with input/ and target/
    steps: int
    photos: Sequence[Path] = ()  # folders of finished photos
    brackets: Sequence[Path] = ()  # folders of folders, each one scene from dark to bright
    moods: Sequence[Path] = ()  # folders of night scenes, sunsets and the like, which are to stay as they are
    masks: Sequence[Path] = ()  # folders with photos in input/, and their subjects in white in target/
    noisy: Sequence[Path] = ()  # folders with noisy photos in input/, and the same without noise in target/
    water: bool = False  # also learn from the targets under made-up water
    scenes: int | None = None  # that are made up for the automatic edit, each in two shots
    batch: int | None = None
    seed: int = 0
    validation: float = 0.1  # share of scenes set aside
    without: Sequence[str] = ()
    saturation: float = 1.0  # multiplies that of the pairs' targets, for `crfi` and `tdn`
    start: Path | None = None  # weights to go on from

    def describe(self) -> str:
        """As JSON, for the weight file. Folders keep only their last two names, since weights get shared."""
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return json.dumps(given, default=lambda folder: "/".join(folder.parts[-2:]))
