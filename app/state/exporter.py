"""Runs one export in the background."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.state import reading
from app.state.darkroom import Darkroom
from app.state.entry import Entry
from app.state.events import Event
from app.state.wording import one_line, sentence
from app.state.workers import Job, Workers
from engine.edit import Edit
from engine.export.options import ExportOptions
from engine.files.errors import PhotoError
from engine.saved.record import SavedEditError

if TYPE_CHECKING:
    from engine.developer import Developer


@dataclass(frozen=True)
class Order:
    entries: Sequence[Entry]
    folder: Path
    options: ExportOptions
    leave_out_rejects: bool


@dataclass
class Progress:
    total: int
    done: int = 0
    started: float = field(default_factory=time.monotonic)
    cancel: threading.Event = field(default_factory=threading.Event)

    @property
    def seconds_left(self) -> float | None:
        return (time.monotonic() - self.started) / self.done * (self.total - self.done) if self.done else None


@dataclass(frozen=True)
class Report:
    folder: Path
    summary: str
    problems: list[str]  # a line for each photo that failed, or was not exported as asked


class Exporter:
    def __init__(self, workers: Workers, darkroom: Darkroom) -> None:
        self.progress: Progress | None = None
        self.folders: dict[Path, Path] = {}  # where each shoot was last exported to
        self.changed: Event[[]] = Event()
        self.finished: Event[[Report]] = Event()
        self._workers, self._darkroom = workers, darkroom
        self._waiting: Order | None = None
        darkroom.changed.connect(self._begin)

    def start(self, order: Order) -> None:
        """Edits made from now on do not reach this export."""
        self._waiting = replace(order, entries=[replace(entry) for entry in order.entries])
        self.progress = Progress(len(order.entries))
        self._begin()
        self.changed.emit()

    def cancel(self) -> None:
        if self.progress:
            self.progress.cancel.set()
            self.changed.emit()

    def _begin(self) -> None:
        order, darkroom = self._waiting, self._darkroom
        if not order or not self.progress or not (darkroom.developer or darkroom.failure):
            return
        self._waiting, self.progress.started = None, time.monotonic()

        def fail(why: str) -> None:
            self._finish(Report(order.folder, "The export failed.", [sentence(why)]))

        def count(done: int, total: int) -> None:
            self._workers.loop.post(partial(self._advance, done, total))

        if darkroom.developer:
            work = partial(_export, order, darkroom.developer, count, self.progress.cancel)
            self._workers.run(Job(work, self._finish, fail))
        else:
            fail(darkroom.failure)

    def _advance(self, done: int, total: int) -> None:
        if self.progress:
            self.progress.done, self.progress.total = done, total
            self.changed.emit()

    def _finish(self, report: Report) -> None:
        self.progress = None
        self.finished.emit(report)
        self.changed.emit()


def _export(
    order: Order, developer: Developer, count: Callable[[int, int], None], cancel: threading.Event
) -> Report:
    from engine.export.batch import export_photos
    from engine.export.job import photo_job
    from engine.export.summary import summarise

    for entry in order.entries:
        if not entry.details and not cancel.is_set():
            with suppress(OSError, PhotoError):  # the export reports it
                entry.take_details(reading.read_details(entry.source))
    kept = {entry.path: entry for entry in order.entries if not (order.leave_out_rejects and entry.rejected)}
    finished = iter(range(1, len(kept) + 1))
    count(0, len(kept))
    outcomes = export_photos(
        [photo_job(entry.source) for entry in kept.values()],
        order.folder,
        order.options,
        lambda path: _edit_for(kept[path]),
        developer,
        lambda _: count(next(finished), len(kept)),
        cancel,
    )
    problems = [
        one_line(f"{kept[outcome.source.path].name}: {outcome.message}")
        for outcome in outcomes
        if outcome.message
    ]
    return Report(order.folder, summarise(outcomes, rejected=len(order.entries) - len(kept)), problems)


def _edit_for(entry: Entry) -> Edit:
    if not entry.details:
        entry.take_details(reading.read_details(entry.source))
    assert entry.details
    if entry.details.problem and not entry.changes:
        raise SavedEditError(entry.details.problem)
    reading.check_unchanged(entry.path, entry.details.fingerprint)
    return replace(entry.edit, rating=entry.rating or entry.edit.rating)  # a pair's may be on its JPEG
