"""Finding the brackets in a shoot, from capture time, exposure and scene."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.core.errors import PhotoError
from engine.files.mark import mark_of
from engine.files.metadata.facts import facts_of
from engine.files.metadata.tags import read_tags
from engine.files.read import read_preview
from engine.files.scan import Source
from engine.fusion.patterns import Exposure, split_run
from engine.fusion.stops import FEWEST_FRAMES
from engine.fusion.tones import GLANCE_EDGE, SAME_SCENE, scene_likeness

LONGEST_PAUSE = 20.0  # seconds; enough to turn a dial by hand
_SAME = 0.1  # stops


class FoundBrackets(NamedTuple):
    brackets: list[list[Source]]
    left_over: list[Source]
    unreadable: list[tuple[Source, str]]  # of those left over, and why


class _Shot:
    def __init__(self, source: Source) -> None:
        tags = read_tags(source.path)
        self.source, self.facts, self.mark = source, facts_of(tags), mark_of(tags)
        self.is_fusion = bool(self.mark and self.mark.fused)
        self.failure = ""

    @property
    def exposure(self) -> float | None:
        facts = self.facts
        if not facts.exposure_time:
            return None
        return math.log2(facts.exposure_time * (facts.iso or 100) / (facts.f_number or 1) ** 2)

    @cached_property
    def thumbnail(self) -> np.ndarray | None:
        for path in self.source.files:
            try:
                return read_preview(path, GLANCE_EDGE)
            except PhotoError as error:
                reason = str(error)
        self.failure = reason
        return None


def find_sets(sources: Sequence[Source], cancelled: Callable[[], bool] = lambda: False) -> FoundBrackets:
    """Pictures are read only where the times and exposures allow a bracket. Earlier fusions are left out."""
    shots = [shot for source in sources if not cancelled() and not (shot := _Shot(source)).is_fusion]
    rolls = defaultdict(list)  # two cameras may shoot at once, and exports have their sources' times
    for shot in shots:
        roll_key = shot.facts.camera, bool(shot.mark), bool(shot.facts.taken) or shot.source.path.parent
        rolls[roll_key].append(shot)
    brackets = []
    for roll in rolls.values():
        roll.sort(key=lambda shot: shot.facts.taken or datetime.min)
        for run, exposures in _runs(roll, cancelled):
            brackets += [[run[place].source for place in places] for places in split_run(exposures)]
    order = {source: place for place, source in enumerate(sources)}
    taken = {source for bracket in brackets for source in bracket}
    return FoundBrackets(
        sorted(brackets, key=lambda bracket: order[bracket[0]]),
        [shot.source for shot in shots if shot.source not in taken],
        [(shot.source, shot.failure) for shot in shots if shot.failure],
    )


def without_fusions(sources: Sequence[Source]) -> list[Source]:
    """An earlier fusion lies among its frames, and gets chosen with them. Fusions alone are meant."""
    frames = [source for source in sources if not _Shot(source).is_fusion]
    return frames if len(frames) >= FEWEST_FRAMES else list(sources)


def _runs(roll: list[_Shot], cancelled: Callable[[], bool]) -> Iterator[tuple[list[_Shot], list[Exposure]]]:
    """Stretches in which each shot could be the next frame of a bracket."""
    run: list[_Shot] = []
    exposures: list[Exposure] = []
    for shot in roll:
        if cancelled():
            return
        step = _step(run[-1], shot) if run else None
        if run:
            vars(run[-1]).pop("thumbnail", None)  # a large shoot's would fill the memory
        if run and step is None:
            yield run, exposures
            run, exposures = [], []
        stated = shot.exposure is not None or shot.facts.exposure_bias is not None
        stops, pause = (exposures[-1].stops + step, _pause(run[-1], shot)) if step else (0.0, 0.0)
        run.append(shot)
        exposures.append(Exposure(stops, shot.facts.exposure_bias, pause, stated))
    yield run, exposures


def _pause(before: _Shot, after: _Shot) -> float:
    if not before.facts.taken or not after.facts.taken:
        return 0.0
    # Long-exposure noise reduction takes as long again, and some cameras stamp the exposure's end.
    busy = 2 * max(before.facts.exposure_time or 0, after.facts.exposure_time or 0)
    return max((after.facts.taken - before.facts.taken).total_seconds() - busy, 0.0)


def _step(before: _Shot, after: _Shot) -> float | None:
    """The stops from one frame to the next, or None if they cannot be of one bracket."""
    pairs = ((before.exposure, after.exposure), (before.facts.exposure_bias, after.facts.exposure_bias))
    stated = [second - first for first, second in pairs if first is not None and second is not None]
    step = next((step for step in stated if abs(step) > _SAME), None)
    if (stated and step is None) or _pause(before, after) > LONGEST_PAUSE:
        return None
    first, second = before.thumbnail, after.thumbnail
    if first is None or second is None:
        return None
    if abs(first.shape[1] / len(first) - second.shape[1] / len(second)) > 0.03:
        return None
    seen = _brightness(second) - _brightness(first)
    # When the light changes, the camera's settings do too, and its pictures stay as they were.
    if abs(seen) < _SAME or scene_likeness(first, second) < SAME_SCENE:
        return None
    return step or seen


def _brightness(thumbnail: np.ndarray) -> float:
    """Roughly in stops, from black to white."""
    mean = float(thumbnail.mean())
    return 1.5 * math.log2((mean + 0.5) / (255.5 - mean))
