"""Runs one export, or one batch of fusions, in the background."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.state.exporting.export_choices import writable_folder
from app.state.jobs.events import Event
from app.state.jobs.wording import one_line, sentence
from app.state.jobs.workers import Job, Workers
from app.state.shoot import reading
from app.state.shoot.entry import Entry
from app.state.viewing.engine_loader import EngineLoader
from engine.adjust.edit import NEUTRAL, Edit
from engine.core.errors import PhotoError
from engine.export.options import ExportOptions
from engine.fusion.stops import BracketOptions

if TYPE_CHECKING:
    from engine.develop.developer import Developer
    from engine.export.batch import Outcome
    from engine.files.scan import Source

# A fusion stands in for its frames, so it keeps their location. An export from it drops that by default.
FUSION_OPTIONS = ExportOptions(format="tiff", bits=16, keep_location=True)
NO_LOOK = replace(NEUTRAL, denoise=None)  # noise must go before fusing, or it is taken for detail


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


Counter = Callable[[int], Callable[["Outcome"], None]]  # given the total, it is then told each outcome
Work = Callable[["Developer", Counter, threading.Event], Report]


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
        if loader.developer:
            run = partial(work, loader.developer, self._counter, self.progress.cancel)
            self._workers.run(Job(run, self._finish, partial(self._fail, folder), polite=True))
        else:
            self._fail(folder, loader.failure)

    def _counter(self, total: int) -> Callable[[Outcome], None]:
        """For the worker."""
        self._workers.loop.post(partial(self._advance, 0, total))
        return lambda _: self._workers.loop.post(partial(self._advance, 1, total))

    def _advance(self, by: int, total: int) -> None:
        if self.progress:
            self.progress.done += by
            self.progress.total = total
            self.changed.emit()

    def _fail(self, folder: Path, why: str) -> None:
        self._finish(Report(folder, "The export failed.", [sentence(why)]))

    def _finish(self, report: Report) -> None:
        self.progress = None
        self.finished.emit(report)
        self.changed.emit()


def _export(order: Order, developer: Developer, count: Counter, cancel: threading.Event) -> Report:
    from engine.export.batch import export_photos
    from engine.export.bracket_jobs import bracket_job
    from engine.export.job import photo_job
    from engine.export.summary import summarise

    for entry in order.entries:
        if not entry.details and not cancel.is_set():
            with suppress(OSError, PhotoError):  # the export reports it
                entry.take_details(reading.read_details(entry.source))
    kept = {entry.path: entry for entry in order.entries if not (order.leave_out_rejects and entry.rejected)}
    bracket, sources = order.bracket, [entry.source for entry in kept.values()]
    jobs = [bracket_job(source, bracket) if bracket else photo_job(source) for source in sources]
    progress = count(sum(len(job.outputs) for job in jobs))

    def edit_for(source: Source) -> Edit:
        edit = reading.checked_edit(entry := kept[source.path])
        return replace(edit, rating=entry.rating or edit.rating)  # a pair's may be on its JPEG

    outcomes = export_photos(jobs, order.folder, order.options, edit_for, developer, progress, cancel)
    noun = bracket.noun if bracket else "photo"
    summary = summarise(outcomes, rejected=len(order.entries) - len(kept), noun=noun)
    return Report(order.folder, summary, _problems(outcomes))


def _fuse(sets: list[list[Source]], developer: Developer, count: Counter, cancel: threading.Event) -> Report:
    """Each fusion is written beside its frames."""
    from engine.export.batch import export_photos
    from engine.export.bracket_jobs import fusion_job
    from engine.export.summary import summarise
    from engine.fusion.sets import without_fusions

    jobs_in, progress, outcomes = defaultdict(list), count(len(sets)), []
    for frames in sets:
        sources = [replace(source, subfolder=Path()) for source in without_fusions(frames)]
        jobs_in[sources[0].path.parent].append(fusion_job(sources, keep_gamut=True))
    for home, jobs in jobs_in.items():
        elsewhere = writable_folder(home / "Fusions")  # for a locked card
        into = home if elsewhere.parent == home else elsewhere
        outcomes += export_photos(jobs, into, FUSION_OPTIONS, lambda _: NO_LOOK, developer, progress, cancel)
    fusions = {outcome.source.path: outcome.output for outcome in outcomes if outcome.output}
    folder = next(iter(fusions.values()), sets[0][0].path).parent
    return Report(folder, summarise(outcomes, verb="Saved", noun="fusion"), _problems(outcomes), fusions)


def _problems(outcomes: Sequence[Outcome]) -> list[str]:
    return [one_line(f"{Entry(one.source).name}: {one.message}") for one in outcomes if one.message]
