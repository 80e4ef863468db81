"""Learns a style in the background."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.state.jobs.events import Event
from app.state.jobs.tasks import Task, Tell
from app.state.jobs.wording import one_line
from app.state.jobs.workers import Workers
from app.state.viewing.engine_loader import EngineLoader
from engine.library.styles import StyleError, check_new_name
from engine.tools.learning.errors import CancelledError, LearningError, LeftOut
from engine.tools.learning.report import Report

if TYPE_CHECKING:
    from engine.tools.learning.report import Progress

_STAGES = {"reading": "Reading the pairs for", "learning": "Learning", "checking": "Checking"}


@dataclass(frozen=True)
class Lesson:
    before: Path | None = None
    after: Path | None = None
    name: str = ""
    replace: bool = False


@dataclass(frozen=True)
class Prospect:
    """What can be told of a lesson from names alone."""

    text: str
    ready: bool = False
    is_fault: bool = False


class Learner:
    def __init__(self, workers: Workers, loader: EngineLoader) -> None:
        self.task = Task(workers, "learning")
        self.last = Lesson()  # to try again from
        self.learnt: Event[[Report]] = Event()
        self.failed: Event[[LearningError]] = Event()
        self.announced: Event[[str]] = Event()
        self._loader = loader

    def start(self, lesson: Lesson) -> None:
        self.last = lesson
        self.task.start(partial(_learn, lesson), self._finish, lambda why: self._finish(LearningError(why)))

    def _finish(self, result: Report | LearningError | None) -> None:
        self._loader.refresh_styles()
        if isinstance(result, Report):
            self.last = Lesson(self.last.before, self.last.after)
            self.announced.emit(f"Added “{result.name}” to the Style list.")
            self.learnt.emit(result)
        elif result:
            self.failed.emit(result)
        else:
            self.announced.emit("Learning was cancelled, and saved nothing.")


def foresee(lesson: Lesson) -> Prospect:
    """For a worker."""
    from engine.tools.learning.learn import FEWEST_PAIRS
    from engine.tools.learning.pairing import find_pairs

    try:
        if lesson.name:
            check_new_name(lesson.name, replace=lesson.replace)
        if not lesson.before or not lesson.after:
            return Prospect("Choose both folders.")
        pairs, left_out = find_pairs(lesson.before, lesson.after)
    except (LearningError, StyleError) as error:
        return Prospect(str(error), is_fault=True)
    found = f"{len(pairs):,} pair{'s' * (len(pairs) != 1)} found by name"
    if left_out:
        found += f", and {len(left_out):,} file{'s' * (len(left_out) != 1)} left over"
    if len(pairs) < FEWEST_PAIRS:
        return Prospect(f"{found}. Learning needs at least {FEWEST_PAIRS}.", is_fault=True)
    return Prospect(found if lesson.name else f"{found}. Now name the style.", ready=bool(lesson.name))


def left_out_lines(left_out: Sequence[LeftOut]) -> list[str]:
    """With the folder, since an original and an export may have one name."""
    return [one_line(f"{Path(path.parent.name, path.name)}: {why}") for path, why in left_out]


def _learn(lesson: Lesson, tell: Tell, cancel: threading.Event) -> Report | LearningError | None:
    from engine.tools.learning.learn import learn_style

    def show(progress: Progress) -> None:
        tell(f"{_STAGES[progress.stage]} “{lesson.name}”", progress.share)

    assert lesson.before and lesson.after
    try:
        return learn_style(
            lesson.before, lesson.after, lesson.name, replace=lesson.replace, progress=show, cancel=cancel
        )
    except CancelledError:
        return None
    except LearningError as error:
        return error
