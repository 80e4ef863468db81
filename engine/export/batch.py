"""Exporting many photos, several at a time, and saying what came of it."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Literal

from engine.adjust.edit import Edit
from engine.core.errors import LutError, PhotoError, reason
from engine.develop.developer import Developer
from engine.export.budget import MemoryBudget, memory_for, worker_count
from engine.export.encode import encode
from engine.export.job import Job, JobContext, Output, PreparedJob
from engine.export.metadata import dots_per_inch, tags_for
from engine.export.names import NamePlan
from engine.export.options import FORMATS, ExportOptions
from engine.export.publish import publish, remove_leftovers, temporary_file
from engine.files.metadata.tags import read_tags, with_sidecar
from engine.files.scan import Source
from engine.library.edits.record import SavedEditError
from engine.library.styles import StyleError

Fault = Literal["photo", "output", "passing"]  # a passing one may go while the photo stays as it is


@dataclass(frozen=True)
class Outcome:
    source: Source
    status: Literal["exported", "skipped", "failed", "cancelled"]
    output: Path | None = None
    message: str = ""  # why it failed, or what was substituted
    substituted: bool = False  # made from the source's twin
    fault: Fault = "photo"  # of a failure


def export_photos(
    jobs: Sequence[Job],
    folder: Path,
    options: ExportOptions,
    edit_for: Callable[[Source], Edit],
    developer: Developer,
    progress: Callable[[Outcome], object] = lambda _: None,
    cancel: threading.Event | None = None,
) -> list[Outcome]:
    """One outcome for each file of each job, in their order.

    `progress` is called on the caller's thread as each ends, and `edit_for` on the workers'.
    """
    workers, places = worker_count(), count()
    outputs = [output for job in jobs for output in job.outputs]
    batch = _Batch(outputs, folder, options, cancel)
    budget = MemoryBudget(memory_for(workers))

    def run(job: Job, indexes: list[int]) -> list[Outcome]:
        with ExitStack() as held:
            context = JobContext(options, edit_for, developer, batch.checkpoint, budget, held)
            return list(batch.run(job, indexes, context))

    with ThreadPoolExecutor(workers, "export") as pool:
        try:
            futures = [pool.submit(run, job, [next(places) for _ in job.outputs]) for job in jobs]
            for future in as_completed(futures):
                for outcome in future.result():
                    progress(outcome)
        finally:
            batch.abandoned.set()  # if the caller was interrupted, the workers must not go on
    return [outcome for future in futures for outcome in future.result()]


class _CancelledError(Exception):
    pass


@dataclass
class _Batch:
    outputs: Sequence[Output]
    folder: Path
    options: ExportOptions
    cancel: threading.Event | None

    def __post_init__(self) -> None:
        self.abandoned = threading.Event()
        self.plan = NamePlan(self.outputs, self.folder, self.options)
        self.unwritable: dict[Path, OSError] = {}  # a full disk fails the rest at once, without the work
        for parent, listing in self.plan.listings.items():
            remove_leftovers(parent, listing)

    def run(self, job: Job, indexes: list[int], context: JobContext) -> Iterator[Outcome]:
        prepared = None
        for done, index in enumerate(indexes, 1):
            source = self.outputs[index].source
            try:
                if self._is_wanted(index):
                    prepared = prepared or job.prepare(context)
                    yield self._write(index, prepared, context)
                else:
                    yield Outcome(source, "skipped", self.plan.paths[index])
            except _CancelledError:
                yield Outcome(source, "cancelled")
            except Exception as error:  # one photo never stops the rest
                yield Outcome(source, "failed", message=_explain(error), fault=_fault_of(error))
                if prepared is None:  # the job's other files would only say the same
                    yield from [Outcome(source, "failed")] * (len(indexes) - done)
                    return

    def checkpoint(self) -> None:
        if self.abandoned.is_set() or (self.cancel and self.cancel.is_set()):
            raise _CancelledError

    def _is_wanted(self, index: int) -> bool:
        """Raises if it could not be written."""
        parent = self.plan.paths[index].parent
        self.checkpoint()
        if self.options.if_exists == "skip" and index in self.plan.earlier:
            return False
        if parent in self.unwritable:
            raise self.unwritable[parent]
        if not Path(os.path.realpath(parent)).is_relative_to(os.path.realpath(self.folder)):
            raise PhotoError(f"its folder, {parent.name}, is a link that leads out of the output folder")
        return True

    def _write(self, index: int, prepared: PreparedJob, context: JobContext) -> Outcome:
        output, parent, options = self.outputs[index], self.plan.paths[index].parent, context.options
        tags = with_sidecar(read_tags(prepared.source.path), prepared.source.path)
        # The pixels go straight to `encode`, which frees them as soon as it can.
        data, dropped = encode(
            prepared.picture(output),
            tags_for(output, tags, self.plan.source_id(index), prepared.edit, options.keep_location),
            options,
            dots_per_inch(tags),
        )
        self.checkpoint()
        with ExitStack() as held:
            try:
                temporary = held.enter_context(temporary_file(parent, data))
            except OSError as error:
                self.unwritable[parent] = OSError(error.errno, error.strerror)
                raise
            is_own, listing = partial(self.plan.may_reuse, index), self.plan.listings[parent]
            overwrite = options.if_exists == "overwrite"
            path, written = publish(temporary, self.plan.choices(index), is_own, overwrite, listing)
        listing.settle()
        notes = list(context.substitutions)
        if dropped:
            notes.append(f"{FORMATS[options.format].label} has no room for its {', '.join(dropped)}")
        status: Literal["exported", "skipped"] = "exported" if written else "skipped"
        return Outcome(output.source, status, path, "; ".join(notes), bool(context.substitutions))


def _fault_of(error: Exception) -> Fault:
    if isinstance(error, OSError):
        return "output"
    cause = error.__cause__
    unreadable = isinstance(cause, MemoryError) or (isinstance(cause, OSError) and cause.errno)
    mendable = isinstance(error, MemoryError | SavedEditError | LutError | StyleError)
    return "passing" if unreadable or mendable else "photo"


def _explain(error: Exception) -> str:
    if isinstance(error, PhotoError | SavedEditError | LutError):
        return str(error)
    if isinstance(error, OSError):
        return f"the export cannot be written: {reason(error)}"
    if isinstance(error, MemoryError):
        return "there is not enough memory to export it"
    return f"unexpected {type(error).__name__}: {' '.join(str(error).split())[:200]}"


def summarise(
    outcomes: Sequence[Outcome],
    *,
    rejected: int = 0,
    passed_over: int = 0,
    verb: str = "Exported",
    noun: str = "photo",
) -> str:
    """Such as `Exported 3 of 4 photos; 1 failed; left out 2 rejected photos.`"""
    counts = Counter(outcome.status for outcome in outcomes)
    pairs = {o.source: o.substituted for o in outcomes if o.source.twin and o.status == "exported"}
    substituted = sum(pairs.values())
    parts = (
        (counts["skipped"], "skipped {} already exported"),
        (counts["failed"], "{} failed"),
        (counts["cancelled"], "{} cancelled"),
        (len(pairs) - substituted, "left out the other half of {} RAW+JPEG pair{s}"),
        (substituted, "used the other half of {} RAW+JPEG pair{s} instead"),
        (rejected, "left out {} rejected photo{s}"),
        (passed_over, "passed over {} earlier export{s}"),
    )
    said = [f"{verb} {counts['exported']} of {len(outcomes)} {noun}{'s' * (len(outcomes) != 1)}"]
    said += [words.format(count, s="s" * (count != 1)) for count, words in parts if count]
    return "; ".join(said) + "."
