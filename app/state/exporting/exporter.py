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

from app.state.exporting.fusing import fuse_beside
from app.state.jobs.events import Event
from app.state.jobs.wording import one_line, sentence
from app.state.jobs.workers import Job, Workers
from app.state.shoot import reading
from app.state.shoot.entry import Entry
from app.state.viewing.engine_loader import EngineLoader
from engine.adjust.edit import Edit
from engine.core.errors import PhotoError
from engine.export.options import ExportOptions
from engine.fusion.stops import BracketOptions

if TYPE_CHECKING:
    from engine.develop.developer import Developer
    from engine.export.batch import Outcome
    from engine.files.scan import Source


@dataclass(frozen=True)
class Order:
    entries: Sequence[Entry]
    folder: Path
    options: ExportOptions
    leave_out_rejects: bool
    bracket: BracketOptions | None = None


@dataclass(frozen=True)
class FusionOrder:
    sets: Sequence[Sequence[Entry]]


@dataclass
class Progress:
    total: int
    verb: str = "Exported"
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
    fusions: dict[Path, Path] = field(default_factory=dict)  # new photos of the shoot, by their first frames


Count = Callable[[int, int], None]  # told how many are done, and of how many
Work = Callable[["Developer", Count, threading.Event], Report]


class Exporter:
    def __init__(self, workers: Workers, loader: EngineLoader) -> None:
        self.progress: Progress | None = None
        self.folders: dict[Path, Path] = {}  # where each shoot was last exported to
        self.changed: Event[[]] = Event()
        self.finished: Event[[Report]] = Event()
        self._workers, self._loader = workers, loader
        self._waiting: tuple[Path, Work] | None = None
        loader.changed.connect(self._begin)

    def start(self, order: Order | FusionOrder) -> None:
        """Edits made from now on do not reach this export."""
        if isinstance(order, FusionOrder):
            sets = [[entry.source for entry in frames] for frames in order.sets]
            self._waiting = sets[0][0].path.parent, partial(_fuse, sets)
            self.progress = Progress(len(sets), "Fused")
        else:
            frozen = replace(order, entries=[replace(entry) for entry in order.entries])
            self._waiting = order.folder, partial(_export, frozen)
            self.progress = Progress(len(order.entries))
        self._begin()
        self.changed.emit()

    def cancel(self) -> None:
        if self.progress:
            self.progress.cancel.set()
            self.changed.emit()

    def _begin(self) -> None:
        loader = self._loader
        if not self._waiting or not self.progress or not (loader.developer or loader.failure):
            return
        folder, work = self._waiting
        self._waiting, self.progress.started = None, time.monotonic()

        def fail(why: str) -> None:
            self._finish(Report(folder, "The export failed.", [sentence(why)]))

        def count(done: int, total: int) -> None:
            self._workers.loop.post(partial(self._advance, done, total))

        if loader.developer:
            self._workers.run(
                Job(
                    partial(work, loader.developer, count, self.progress.cancel),
                    self._finish,
                    fail,
                    polite=True,
                )
            )
        else:
            fail(loader.failure)

    def _advance(self, done: int, total: int) -> None:
        if self.progress:
            self.progress.done, self.progress.total = done, total
            self.changed.emit()

    def _finish(self, report: Report) -> None:
        self.progress = None
        self.finished.emit(report)
        self.changed.emit()


def _export(order: Order, developer: Developer, count: Count, cancel: threading.Event) -> Report:
    from engine.export.batch import export_photos, summarise
    from engine.export.bracket_jobs import bracket_job
    from engine.export.job import photo_job

    for entry in order.entries:
        if not entry.details and not cancel.is_set():
            with suppress(OSError, PhotoError):  # the export reports it
                entry.take_details(reading.read_details(entry.source))
    kept = {entry.path: entry for entry in order.entries if not (order.leave_out_rejects and entry.rejected)}
    bracket, sources = order.bracket, [entry.source for entry in kept.values()]
    jobs = [bracket_job(source, bracket) if bracket else photo_job(source) for source in sources]
    progress = _counter(count, sum(len(job.outputs) for job in jobs))

    def edit_for(source: Source) -> Edit:
        edit = reading.checked_edit(entry := kept[source.path])
        return replace(edit, rating=entry.rating or edit.rating)  # a pair's may be on its JPEG

    outcomes = export_photos(jobs, order.folder, order.options, edit_for, developer, progress, cancel)
    noun = bracket.noun if bracket else "photo"
    summary = summarise(outcomes, rejected=len(order.entries) - len(kept), noun=noun)
    return Report(order.folder, summary, _problems(outcomes))


def _fuse(sets: list[list[Source]], developer: Developer, count: Count, cancel: threading.Event) -> Report:
    from engine.export.batch import summarise

    outcomes = fuse_beside(sets, developer, _counter(count, len(sets)), cancel)
    fusions = {outcome.source.path: outcome.output for outcome in outcomes if outcome.output}
    folder = next(iter(fusions.values()), sets[0][0].path).parent
    return Report(folder, summarise(outcomes, verb="Saved", noun="fusion"), _problems(outcomes), fusions)


def _counter(count: Count, total: int) -> Callable[[Outcome], None]:
    finished = iter(range(1, total + 1))
    count(0, total)
    return lambda _: count(next(finished), total)


def _problems(outcomes: Sequence[Outcome]) -> list[str]:
    return [
        one_line(f"{Entry(outcome.source).name}: {outcome.message}")
        for outcome in outcomes
        if outcome.message
    ]
