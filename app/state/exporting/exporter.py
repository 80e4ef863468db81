"""Runs one export, or one batch of fusions, in the background."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from app.state.exporting.export_choices import writable_folder
from app.state.jobs.events import Event
from app.state.jobs.tasks import Task, Tell
from app.state.jobs.wording import one_line, sentence, time_left
from app.state.jobs.workers import Workers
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
class Report:
    folder: Path
    summary: str
    problems: list[str]  # a line for each photo that failed, or was not exported as asked
    fusions: dict[Path, Path] = field(default_factory=dict)  # new photos of the shoot, by their first frames


class Exporter:
    def __init__(self, workers: Workers, loader: EngineLoader) -> None:
        self.task = Task(workers, "exporting", if_stopped="the photos that are done are kept")
        self.folders: dict[Path, Path] = {}  # where each shoot was last exported to
        self.finished: Event[[Report]] = Event()
        self._loader = loader

    def export(self, order: Order) -> None:
        """Edits made from now on do not reach this export."""
        frozen = replace(order, entries=[replace(entry) for entry in order.entries])
        self._start(partial(_export, frozen), order.folder)

    def fuse(self, sets: Sequence[Sequence[Entry]]) -> None:
        sources = [[entry.source for entry in frames] for frames in sets]
        self._start(partial(_fuse, sources), sources[0][0].path.parent)

    def _start(self, work: Callable[[Developer, Tell, threading.Event], Report], folder: Path) -> None:
        self.task.start(
            lambda tell, cancel: work(self._loader.wait(), tell, cancel),
            self.finished.emit,
            lambda why: self.finished.emit(Report(folder, "The export failed.", [sentence(why)])),
        )


def _counter(tell: Tell, verb: str, total: int) -> Callable[[Outcome], None]:
    started, finished = time.monotonic(), count(1)

    def advance(_outcome: Outcome) -> None:
        done = next(finished)
        left = (time.monotonic() - started) / done * (total - done)
        tell(f"{verb} {done:,} of {total:,}" + (f", about {time_left(left)}" if left else ""), done / total)

    tell(f"{verb} 0 of {total:,}", 0.0)
    return advance


def _export(order: Order, developer: Developer, tell: Tell, cancel: threading.Event) -> Report:
    from engine.export.batch import export_photos, summarise
    from engine.export.bracket_jobs import bracket_job
    from engine.export.job import photo_job

    for entry in order.entries:
        if not cancel.is_set():
            with suppress(OSError, PhotoError):  # the export reports it
                reading.details_of(entry)
    kept = {entry.path: entry for entry in order.entries if not (order.leave_out_rejects and entry.rejected)}
    bracket, sources = order.bracket, [entry.source for entry in kept.values()]
    jobs = [bracket_job(source, bracket) if bracket else photo_job(source) for source in sources]
    progress = _counter(tell, "Exported", sum(len(job.outputs) for job in jobs))

    def edit_for(source: Source) -> Edit:
        edit = reading.checked_edit(entry := kept[source.path])
        return replace(edit, rating=entry.rating or edit.rating)  # a pair's may be on its JPEG

    outcomes = export_photos(jobs, order.folder, order.options, edit_for, developer, progress, cancel)
    noun = bracket.noun if bracket else "photo"
    summary = summarise(outcomes, rejected=len(order.entries) - len(kept), noun=noun)
    return Report(order.folder, summary, _problems(outcomes))


def _fuse(sets: list[list[Source]], developer: Developer, tell: Tell, cancel: threading.Event) -> Report:
    """Each fusion is written beside its frames."""
    from engine.export.batch import export_photos, summarise
    from engine.export.bracket_jobs import fusion_job
    from engine.fusion.sets import without_fusions

    jobs_in, progress, outcomes = defaultdict(list), _counter(tell, "Fused", len(sets)), []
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
