"""Exporting each photo that arrives, once."""

import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from engine.adjust.edit import Edit
from engine.core.errors import DAMAGED, reason
from engine.develop.developer import Developer
from engine.export.batch import Fault, Outcome, export_photos
from engine.export.job import photo_job
from engine.export.names import stem_template
from engine.export.options import FORMATS, ExportOptions
from engine.export.publish import flush_names
from engine.export.template import sequence_pattern
from engine.files.mark import mark_of
from engine.files.metadata.tags import read_tags
from engine.files.scan import Source
from engine.tools.watching.arrivals import BATCH, Arrival, Arrivals
from engine.tools.watching.identity import Identity, content_of, identities_of
from engine.tools.watching.polling import stamp_of
from engine.tools.watching.record import WatchRecord
from engine.tools.watching.report import WatchReport

FIRST_RETRY, LAST_RETRY = 5.0, 60.0  # seconds; each wait is twice the last
_UNWRITABLE, _UNREADABLE = "the export cannot be written", "the file cannot be read"


@dataclass(frozen=True)
class _PendingExport:
    arrival: Arrival
    identities: list[Identity]
    number: int
    if_exists: str


@dataclass
class Watch:
    arrivals: Arrivals
    record: WatchRecord
    report: WatchReport
    folder: Path
    options: ExportOptions
    edit_for: Callable[[Source], Edit]
    is_rejected: Callable[[Source], bool]
    developer: Developer
    cancel: threading.Event | None = None

    def __post_init__(self) -> None:
        self._real_folder = real = Path(os.path.realpath(self.folder))
        self._mount = next(filter(os.path.ismount, (real, *real.parents)), None)
        self._tries: Counter[Path] = Counter()
        self._resumes = self.arrivals.clock()
        if self.options.if_exists != "overwrite":
            self.record.adopt(self._unrecorded_exports())

    def step(self) -> float:
        """Looks once, and exports one batch. Returns the seconds to leave before the next step."""
        poll = self.arrivals.poll(BATCH if self.arrivals.clock() >= self._resumes else 0)
        self.report.note_folders(poll.unreadable)
        admitted = [pending for arrival in poll.arrivals if (pending := self._admit(arrival))]
        for if_exists in sorted({pending.if_exists for pending in admitted}):
            batch = {one.arrival.source.path: one for one in admitted if one.if_exists == if_exists}
            jobs = [photo_job(replace(one.arrival.source, sequence=one.number)) for one in batch.values()]
            options = replace(self.options, if_exists=if_exists)
            progress = partial(self._conclude, batch)
            export_photos(jobs, self.folder, options, self.edit_for, self.developer, progress, self.cancel)
        return poll.pause

    def _unrecorded_exports(self) -> dict[str, int]:
        """Their numbers, by source. Without `{sequence}`, a photo's earlier export is found by its name."""
        if not (pattern := sequence_pattern(stem_template(self.options))):
            return {}
        suffix, last, found = FORMATS[self.options.format].suffix, self.record.last_number, {}
        is_nested = self.arrivals.recursive or "/" in self.options.name
        for file in self.folder.glob(f"**/*{suffix}" if is_nested else f"*{suffix}"):
            match = pattern.search(file.as_posix().removesuffix(suffix))
            if match and int(match[1]) > last and (mark := mark_of(read_tags(file))):
                found[mark.source] = int(match[1])
        return found

    def _admit(self, arrival: Arrival) -> _PendingExport | None:
        try:
            return self._decide(arrival)
        except OSError as error:
            self._fail(arrival, f"{_UNREADABLE}: {reason(error)}", "passing")
        except sqlite3.Error as error:
            self._fail(arrival, f"{_UNWRITABLE}: the watch cannot keep its record: {error}", "output")
        return None

    def _decide(self, arrival: Arrival) -> _PendingExport | None:
        record, source = self.record, arrival.source
        own = identities_of(source.path, source.subfolder)
        twin = identities_of(source.twin, source.subfolder) if source.twin else []
        photo, identities = own[0], own + twin
        if _has_changed(arrival):  # its stamp must never vouch for other content
            self._retry(arrival)
        elif self._is_own_export(photo) or any(map(record.has, own)):
            record.add(identities, arrival.stamps)
        elif any(map(record.has, twin)) or record.has_twin_of(photo):
            record.add(identities, arrival.stamps)
            self.report.note_late_twin(source)
        elif self.is_rejected(source):
            self.report.rejected.add(source.path)
        elif self._mount and not os.path.ismount(self._mount):
            # Writing would succeed, into the empty folder that a share leaves behind on the local disk.
            self._fail(arrival, f"{_UNWRITABLE}: its drive is no longer mounted", "output")
        elif number := next(filter(None, map(record.number_of_earlier_state, own)), None):
            # The same samples with other bytes between them: its export was made from a copy with a gap.
            return _PendingExport(arrival, identities, number, "overwrite")
        else:
            # `skip` is what finds an export that a killed watch wrote and did not record.
            if_exists = "overwrite" if self.options.if_exists == "overwrite" else "skip"
            return _PendingExport(arrival, identities, record.number_for(identities), if_exists)
        return None

    def _is_own_export(self, photo: Identity) -> bool:
        """Even one that has been moved in among the originals."""
        if not photo.made_from:
            return False
        is_in_output = Path(os.path.realpath(photo.path)).is_relative_to(self._real_folder)
        return is_in_output or self.record.has_source(photo.made_from)

    def _conclude(self, batch: dict[Path, _PendingExport], outcome: Outcome) -> None:
        pending = batch[outcome.source.path]
        arrival = pending.arrival
        try:
            if outcome.status == "cancelled":
                self.report.note(outcome)
            elif not outcome.output:
                if not arrival.whole and outcome.fault == "photo":
                    self.record.give_back(pending.identities[0])
                self._fail(arrival, outcome.message, outcome.fault)
            elif outcome.status == "exported" and _was_rewritten(pending):
                # It may hold the old pixels under the new file's mark, which would hide the new photo.
                with suppress(OSError):
                    outcome.output.unlink()
                self.record.give_back(pending.identities[0])
                self._retry(arrival)
            else:
                flush_names(outcome.output.parent)
                self.record.add(pending.identities, arrival.stamps)
                del self._tries[arrival.source.path]
                self.report.note(outcome)
        except sqlite3.Error as error:
            self._fail(arrival, f"{_UNWRITABLE}: the watch cannot keep its record: {error}", "output")

    def _fail(self, arrival: Arrival, why: str, fault: Fault) -> None:
        if _has_changed(arrival):  # or gone: the failure says nothing of the file as it will be
            self._retry(arrival)
            return
        self._tries[arrival.source.path] += 1
        tries = self._tries[arrival.source.path]
        if fault == "output":  # the next photos would be rendered only to fail alike
            self._resumes = self.arrivals.clock() + FIRST_RETRY
        # A share that drops out during a read looks like damage, so a whole file gets a second try.
        is_hopeless = (tries > 1 and why == DAMAGED) if arrival.whole else fault == "photo"
        self.report.note_failure(arrival, why, until_changed=is_hopeless or why == DAMAGED)
        if is_hopeless:
            del self._tries[arrival.source.path]
        else:
            self._retry(arrival, min(FIRST_RETRY * 2 ** min(tries - 1, 8), LAST_RETRY))

    def _retry(self, arrival: Arrival, after: float = 0.0) -> None:
        for path in arrival.stamps:
            self.arrivals.again(path, after)


def _has_changed(arrival: Arrival) -> bool:
    return any(stamp_of(path) != stamp for path, stamp in arrival.stamps.items())


def _was_rewritten(pending: _PendingExport) -> bool:
    photo = pending.identities[0]
    with suppress(OSError):  # a photo that was moved away has still been exported
        return _has_changed(pending.arrival) and content_of(photo.path) != photo.content
    return False
