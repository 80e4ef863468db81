"""Saves every edit soon after it is made, and keeps trying when it cannot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from app.state import reading
from app.state.darkroom import Darkroom
from app.state.entry import Details, Entry
from app.state.events import Event
from app.state.pictures import Overview
from app.state.shoot import Shoot
from app.state.workers import Job, Lane, Workers
from engine.saved.record import Basis, Record, SavedEditError
from engine.saved.store import ConflictError, save_edit

PAUSE = 0.25  # seconds between saves during a drag
RETRY = 3.0


@dataclass(frozen=True)
class Trouble:
    why: str
    needs_decision: bool = False  # saving would replace a newer edit, or one that cannot be read


class Saver:
    def __init__(self, workers: Workers, shoot: Shoot, darkroom: Darkroom) -> None:
        self.unsaved: dict[Entry, None] = {}
        self.troubles: dict[Entry, Trouble] = {}
        self.last_word = ""  # on the last save that went well
        self.changed: Event[[]] = Event()
        self.troubled: Event[[]] = Event()
        self._workers, self._shoot, self._darkroom = workers, shoot, darkroom
        self._due: dict[Entry, None] = {}
        self._insisting: set[Entry] = set()
        self._timers: set[float] = set()
        self._lane = Lane(workers, self._jobs, width=2)
        shoot.replaced.connect(self._lane.write_off)
        shoot.updated.connect(lambda _: self._lane.wake())

    @property
    def undecided(self) -> list[Entry]:
        return [entry for entry, trouble in self.troubles.items() if trouble.needs_decision]

    def note(self, entries: Sequence[Entry]) -> None:
        self.unsaved |= dict.fromkeys(entries)
        self._flush_in(PAUSE)
        self.changed.emit()

    def take_overview(self, entry: Entry, overview: Overview) -> None:
        """Records what `auto` chose, and notices if that is not what it chose when the edit was saved."""
        edit, resolved = overview.edit, overview.resolved
        if edit != entry.look or entry.lacks:
            return
        basis = Basis(
            round(resolved.t or 0.0, 3) if edit.t is None else None,
            round(resolved.denoise or 0.0, 3) if edit.denoise is None else None,
            self._darkroom.weights.get(edit.style),
        )
        if basis != entry.basis:
            entry.drift, entry.basis = describe_drift(entry.basis, basis) if entry.edited else "", basis
            if entry.changes:
                self.note([entry])
            self._shoot.touch([entry])

    def flush(self) -> None:
        undecided = set(self.undecided)
        self._due = dict.fromkeys(entry for entry in reversed(self.unsaved) if entry not in undecided)
        self._lane.wake()

    def keep_mine(self) -> None:
        self._insisting.update(entries := self.undecided)
        self._settle(entries)
        self.flush()
        self.changed.emit()

    def drop_mine(self, entries: Sequence[Entry]) -> None:
        """Goes back to what is on disk."""
        self._settle(entries)
        for entry in entries:
            del self.unsaved[entry]
            self._due.pop(entry, None)
            if not entry.details:
                entry.take_changes({})
            work = partial(reading.read_details, entry.source)
            self._workers.run(Job(work, partial(self._revert, entry), partial(self._shoot.fail, entry)))
        self.changed.emit()

    def _settle(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            del self.troubles[entry]
        self.troubled.emit()

    def _revert(self, entry: Entry, details: Details) -> None:
        entry.changes = {}
        entry.take_details(details)
        self._shoot.touch([entry])

    def _flush_in(self, seconds: float) -> None:
        if seconds not in self._timers:
            self._timers.add(seconds)
            self._workers.loop.later(seconds, partial(self._ring, seconds))

    def _ring(self, seconds: float) -> None:
        self._timers.discard(seconds)
        self.flush()

    def _jobs(self) -> Iterator[Job[Any]]:
        for entry in self._due:
            if entry.details or entry.failure:
                basis = replace(
                    entry.basis, weights=entry.basis.weights or self._darkroom.weights.get(entry.edit.style)
                )
                work = partial(_save, replace(entry), basis, insist=entry in self._insisting)
                yield Job(work, partial(self._saved, entry, entry.basis), partial(self._failed, entry), entry)

    def _failed(self, entry: Entry, why: str) -> None:
        self._troubled(entry, Trouble(why))

    def _saved(self, entry: Entry, basis: Basis, result: tuple[Details, Record] | Trouble) -> None:
        if isinstance(result, Trouble):
            self._troubled(entry, result)
            return
        details, record = result
        if not entry.details:
            entry.take_details(details)
        entry.details = replace(details, saved=record.saved, problem="", foreign_sidecar=False)
        self._due.pop(entry, None)
        self._insisting.discard(entry)
        self.last_word = "Saved" if record.has_sidecar else "Saved on this computer, not beside the photo"
        if self.troubles.pop(entry, None) or details.problem or details.foreign_sidecar:
            self.troubled.emit()
        if (entry.edit, entry.basis) == (record.edit, basis):
            self.unsaved.pop(entry, None)
        else:
            self._flush_in(PAUSE)
        self.changed.emit()

    def _troubled(self, entry: Entry, trouble: Trouble) -> None:
        if entry not in self.unsaved:  # it was discarded while it was being tried again
            return
        self._due.pop(entry, None)
        self.troubles[entry] = trouble
        self._flush_in(RETRY)
        self.troubled.emit()
        self.changed.emit()


def _save(entry: Entry, basis: Basis, *, insist: bool) -> tuple[Details, Record] | Trouble:
    details = entry.details or reading.read_details(entry.source)  # it may have been away when it was listed
    edit = replace(details.opening, **entry.changes)
    try:
        return details, save_edit(
            entry.path,
            details.fingerprint,
            edit,
            basis,
            seen=details.saved,
            inode=details.inode,
            insist=insist,
        )
    except (ConflictError, SavedEditError) as error:
        return Trouble(str(error), needs_decision=True)


def describe_drift(then: Basis, now: Basis) -> str:
    changes = []
    if then.weights and then.weights != now.weights:
        changes.append("it was edited with other weights")
    for name, old, new in (("exposure", then.t, now.t), ("denoise", then.denoise, now.denoise)):
        if old is not None and new is not None and abs(old - new) > 0.02:
            changes.append(f"auto {name} was {old:.2f} and is now {new:.2f}")
    return "; ".join(changes)
