"""Learns a style in the background."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from app.state.jobs.events import Event
from app.state.jobs.tasks import Task, Tell
from app.state.jobs.wording import one_line
from app.state.jobs.workers import Workers
from app.state.viewing.engine_loader import EngineLoader
from engine.library.styles import StyleError, check_new_name
from engine.tools.learning.report import CancelledError, LearningError, LeftOut, Report, Stage

_STAGES = {"reading": "Reading the pairs for", "learning": "Learning", "checking": "Checking"}


@dataclass(frozen=True)
class LearnRequest:
    before: Path | None = None
    after: Path | None = None
    name: str = ""
    replace: bool = False


@dataclass(frozen=True)
class RequestCheck:
    text: str
    ready: bool = False
    is_error: bool = False


class Learner:
    def __init__(self, workers: Workers, loader: EngineLoader) -> None:
        self.task = Task(workers, "learning")
        self.last = LearnRequest()  # to try again from
        self.learnt: Event[[Report]] = Event()
        self.failed: Event[[LearningError]] = Event()
        self.announced: Event[[str]] = Event()
        self._loader = loader

    def start(self, request: LearnRequest) -> None:
        self.last = request
        self.task.start(partial(_learn, request), self._finish, lambda why: self._finish(LearningError(why)))

    def _finish(self, result: Report | LearningError | None) -> None:
        self._loader.refresh_styles()
        if isinstance(result, Report):
            self.last = LearnRequest(self.last.before, self.last.after)
            self.announced.emit(f"Added “{result.name}” to the Style list.")
            self.learnt.emit(result)
        elif result:
            self.failed.emit(result)
        else:
            self.announced.emit("Learning was cancelled, and saved nothing.")


def check_request(request: LearnRequest) -> RequestCheck:
    """From the files' names alone. For a worker."""
    from engine.tools.learning.pairing import FEWEST_PAIRS, find_pairs

    try:
        if request.name:
            check_new_name(request.name, replace=request.replace)
        if not request.before or not request.after:
            return RequestCheck("Choose both folders.")
        pairs, left_out = find_pairs(request.before, request.after)
    except (LearningError, StyleError) as error:
        return RequestCheck(str(error), is_error=True)
    found = f"{len(pairs):,} pair{'s' * (len(pairs) != 1)} found by name"
    if left_out:
        found += f", and {len(left_out):,} file{'s' * (len(left_out) != 1)} left over"
    if len(pairs) < FEWEST_PAIRS:
        return RequestCheck(f"{found}. Learning needs at least {FEWEST_PAIRS}.", is_error=True)
    return RequestCheck(found if request.name else f"{found}. Now name the style.", ready=bool(request.name))


def left_out_lines(left_out: Sequence[LeftOut]) -> list[str]:
    """With the folder, since an original and an export may have one name."""
    return [one_line(f"{Path(path.parent.name, path.name)}: {why}") for path, why in left_out]


def _learn(request: LearnRequest, tell: Tell, cancel: threading.Event) -> Report | LearningError | None:
    from engine.tools.learning.learn import learn_style

    def show(stage: Stage, share: float) -> None:
        tell(f"{_STAGES[stage]} “{request.name}”", share)

    assert request.before and request.after
    try:
        return learn_style(
            request.before, request.after, request.name, replace=request.replace, progress=show, cancel=cancel
        )
    except CancelledError:
        return None
    except LearningError as error:
        return error
