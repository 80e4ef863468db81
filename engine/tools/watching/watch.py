"""Exporting each photo that arrives, once."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Protocol

from engine.core.errors import DAMAGED, reason
from engine.export.batch import Fault, Outcome
from engine.export.job import Job, photo_job
from engine.export.options import ExportOptions
from engine.export.publish import flush_names
from engine.files.scan import Source
from engine.tools.watching.arrivals import BATCH, Arrival, Arrivals
from engine.tools.watching.destination import Destination
from engine.tools.watching.identity import Identity, content_of, identities_of
from engine.tools.watching.lookout import stamp_of
from engine.tools.watching.record import WatchRecord
from engine.tools.watching.report import WatchReport

FIRST_RETRY, LAST_RETRY = 5.0, 60.0  # seconds; each wait is twice the last
_UNWRITABLE, _UNREADABLE = "the export cannot be written", "the file cannot be read"


class Export(Protocol):
    """`export_photos`, with its edits and its developer."""

    def __call__(
        self,
        jobs: Sequence[Job],
        folder: Path,
        options: ExportOptions,
        *,
        progress: Callable[[Outcome], object],
    ) -> object: ...


@dataclass(frozen=True)
class _PendingExport:
    arrival: Arrival
    identities: list[Identity]
    number: int
    if_exists: str


class Watch:
    def __init__(
        self,
        arrivals: Arrivals,
        record: WatchRecord,
        folder: Path,
        options: ExportOptions,
        export: Export,
        report: WatchReport,
        is_rejected: Callable[[Source], bool],
    ) -> None:
        self._arrivals, self._record, self._options = arrivals, record, options
        self._export, self._report, self._is_rejected = export, report, is_rejected
        self._destination = Destination(folder)
        self._tries: Counter[Path] = Counter()
        self._resumes = arrivals.clock()
        if options.if_exists != "overwrite":
            record.adopt(self._destination.numbered_exports(options, arrivals.recursive, record.last_number))

    def step(self) -> float:
        """Looks once, and exports one batch. Returns the seconds to leave before the next step."""
        poll = self._arrivals.poll(BATCH if self._arrivals.clock() >= self._resumes else 0)
        self._report.note_folders(poll.unreadable)
        admitted = [pending for arrival in poll.arrivals if (pending := self._admit(arrival))]
        for if_exists in sorted({pending.if_exists for pending in admitted}):
            batch = {one.arrival.source.path: one for one in admitted if one.if_exists == if_exists}
            jobs = [photo_job(replace(one.arrival.source, sequence=one.number)) for one in batch.values()]
            options = replace(self._options, if_exists=if_exists)
            self._export(jobs, self._destination.folder, options, progress=partial(self._conclude, batch))
        return poll.pause

    def _admit(self, arrival: Arrival) -> _PendingExport | None:
        try:
            return self._decide(arrival)
        except OSError as error:
            self._fail(arrival, f"{_UNREADABLE}: {reason(error)}", "passing")
        except sqlite3.Error as error:
            self._fail(arrival, f"{_UNWRITABLE}: the watch cannot keep its record: {error}", "output")
        return None

    def _decide(self, arrival: Arrival) -> _PendingExport | None:
        record, source = self._record, arrival.source
        own = identities_of(source.path, source.subfolder)
        twin = identities_of(source.twin, source.subfolder) if source.twin else []
        photo, identities = own[0], own + twin
        if _has_changed(arrival):  # its stamp must never vouch for other content
            self._retry(arrival)
        elif self._is_own_export(photo) or any(map(record.has, own)):
            record.add(identities, arrival.stamps)
        elif any(map(record.has, twin)) or record.has_twin_of(photo):
            record.add(identities, arrival.stamps)
            self._report.note_late_twin(source)
        elif self._is_rejected(source):
            self._report.rejected.add(source.path)
        elif self._destination.is_unmounted:
            self._fail(arrival, f"{_UNWRITABLE}: its drive is no longer mounted", "output")
        elif number := next(filter(None, map(record.number_of_earlier_state, own)), None):
            # The same samples with other bytes between them: its export was made from a copy with a gap.
            return _PendingExport(arrival, identities, number, "overwrite")
        else:
            # `skip` is what finds an export that a killed watch wrote and did not record.
            if_exists = "overwrite" if self._options.if_exists == "overwrite" else "skip"
            return _PendingExport(arrival, identities, record.number_for(identities), if_exists)
        return None

    def _is_own_export(self, photo: Identity) -> bool:
        """Even one that has been moved in among the originals."""
        made_from = photo.made_from
        return bool(made_from and (self._destination.holds(photo.path) or self._record.has_source(made_from)))

    def _conclude(self, batch: dict[Path, _PendingExport], outcome: Outcome) -> None:
        pending = batch[outcome.source.path]
        arrival = pending.arrival
        try:
            if outcome.status == "cancelled":
                self._report.note(outcome)
            elif not outcome.output:
                if not arrival.whole and outcome.fault == "photo":
                    self._record.give_back(pending.identities[0])
                self._fail(arrival, outcome.message, outcome.fault)
            elif outcome.status == "exported" and _was_rewritten(pending):
                # It may hold the old pixels under the new file's mark, which would hide the new photo.
                with suppress(OSError):
                    outcome.output.unlink()
                self._record.give_back(pending.identities[0])
                self._retry(arrival)
            else:
                flush_names(outcome.output.parent)
                self._record.add(pending.identities, arrival.stamps)
                del self._tries[arrival.source.path]
                self._report.note(outcome)
        except sqlite3.Error as error:
            self._fail(arrival, f"{_UNWRITABLE}: the watch cannot keep its record: {error}", "output")

    def _fail(self, arrival: Arrival, why: str, fault: Fault) -> None:
        if _has_changed(arrival):  # or gone: the failure says nothing of the file as it will be
            self._retry(arrival)
            return
        self._tries[arrival.source.path] += 1
        tries = self._tries[arrival.source.path]
        if fault == "output":  # the next photos would be rendered only to fail alike
            self._resumes = self._arrivals.clock() + FIRST_RETRY
        # A share that drops out during a read looks like damage, so a whole file gets a second try.
        is_hopeless = (tries > 1 and why == DAMAGED) if arrival.whole else fault == "photo"
        self._report.note_failure(arrival, why, until_changed=is_hopeless or why == DAMAGED)
        if is_hopeless:
            del self._tries[arrival.source.path]
        else:
            self._retry(arrival, min(FIRST_RETRY * 2 ** min(tries - 1, 8), LAST_RETRY))

    def _retry(self, arrival: Arrival, after: float = 0.0) -> None:
        for path in arrival.stamps:
            self._arrivals.again(path, after)


def _has_changed(arrival: Arrival) -> bool:
    return any(stamp_of(path) != stamp for path, stamp in arrival.stamps.items())


def _was_rewritten(pending: _PendingExport) -> bool:
    photo = pending.identities[0]
    with suppress(OSError):  # a photo that was moved away has still been exported
        return _has_changed(pending.arrival) and content_of(photo.path) != photo.content
    return False
