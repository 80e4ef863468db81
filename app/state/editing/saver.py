"""Saves every edit soon after it is made, and keeps trying when it cannot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from app.state.jobs.events import Event
from app.state.jobs.wording import describe_error
from app.state.jobs.workers import Job, Jobs, Lane, Workers
from app.state.shoot import reading
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.engine_loader import EngineLoader
from app.state.viewing.pictures import Overview
from engine.library.edits.record import Basis, Record, SavedEditError

if TYPE_CHECKING:
    from engine.library.edits.opening import Details

PAUSE = 0.25  # seconds between saves during a drag
RETRY = 3.0
BATCH = 50  # photos to a job, so that thousands do not flood the interface thread


@dataclass(frozen=True)
class Trouble:
    why: str
    needs_decision: bool = False  # saving would replace a newer edit, or one that cannot be read


Value = TypeVar("Value")
Result = tuple["Details", Record] | Trouble


class Saver:
    def __init__(self, workers: Workers, shoot: Shoot, loader: EngineLoader) -> None:
        self.unsaved: dict[Entry, None] = {}
        self.troubles: dict[Entry, Trouble] = {}
        self.last_word = ""  # on the last save that went well
        self.changed: Event[[]] = Event()
        self.troubled: Event[[]] = Event()
        self._workers, self._shoot, self._loader = workers, shoot, loader
        self._due: dict[Entry, None] = {}
        self._saving: set[Entry] = set()
        self._insisting: set[Entry] = set()
        self._timers: set[float] = set()
        self._lane = Lane(workers, self._jobs)
        shoot.replaced.connect(self._lane.write_off)

    @property
    def is_busy(self) -> bool:
        return bool(self._due)

    @property
    def undecided(self) -> list[Entry]:
        return [entry for entry, trouble in self.troubles.items() if trouble.needs_decision]

    def note(self, entries: Sequence[Entry]) -> None:
        self.unsaved |= dict.fromkeys(entries)
        self._flush_in(PAUSE)
        self.changed.emit()

    def take_overview(self, entry: Entry, overview: Overview) -> None:
        """Records what `auto` chose, and notices if the weights are not those that it was saved with."""
        edit, old = overview.edit, entry.basis
        is_listed = entry in self._shoot.rows  # a reload replaces entries
        if edit != entry.look or entry.missing_files or not (is_listed and entry.edited):
            return
        weights = self._loader.weights.get(edit.style)
        entry.basis = Basis.chosen(edit, overview.resolved, overview.reading, weights)
        if entry.basis != old:
            entry.drift = "it was edited with other weights" if old.weights not in (None, weights) else ""
            if entry.changes:
                self.note([entry])
            self._shoot.touch([entry])

    def flush(self) -> None:
        undecided = set(self.undecided)
        self._due = dict.fromkeys(entry for entry in self.unsaved if entry not in undecided)
        self._lane.wake()

    def overrule(self, entries: Sequence[Entry]) -> None:
        """Their next save sets aside an edit that cannot be used, and replaces a newer one."""
        self._insisting.update(entries)
        self._settle([entry for entry in entries if entry in self.troubles])
        self.note(entries)

    def keep_mine(self) -> None:
        self.overrule(self.undecided)
        self.flush()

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

    def _jobs(self) -> Jobs:
        while entries := list(islice((e for e in reversed(self._due) if e not in self._saving), BATCH)):
            self._saving.update(entries)
            take = partial(self._take, entries, [entry.basis for entry in entries])
            work = partial(_save_all, [(self._copy_to_save(e), e in self._insisting) for e in entries])
            yield Job(work, take, partial(self._fail, take, len(entries)), key=object())

    def _copy_to_save(self, entry: Entry) -> Entry:
        del self._due[entry]
        weights = entry.basis.weights or self._loader.weights.get(entry.edit.style)
        return replace(entry, basis=replace(entry.basis, weights=weights))

    def _fail(self, take: Callable[[list[Result]], None], count: int, why: str) -> None:
        take([Trouble(why)] * count)

    def _take(self, entries: list[Entry], bases: list[Basis], results: list[Result]) -> None:
        self._saving.difference_update(entries)
        is_troubled = False
        for entry, basis, result in zip(entries, bases, results, strict=True):
            if isinstance(result, Trouble):
                is_troubled |= self._take_trouble(entry, result)
            else:
                is_troubled |= self._take_save(entry, basis, *result)
        if is_troubled:
            self.troubled.emit()
        self.changed.emit()

    def _take_save(self, entry: Entry, basis: Basis, details: Details, record: Record) -> bool:
        """Whether this ends a trouble."""
        if not entry.details:
            entry.take_details(details)
            basis = entry.basis
        entry.details = replace(details, record=record, problem=None, foreign_sidecar=False)
        self._insisting.discard(entry)
        self.last_word = "Saved on this computer, not beside the photo" if record.is_only_copy else "Saved"
        if (replace(entry.edit, pin=None), entry.basis) == (record.edit, basis):
            self.unsaved.pop(entry, None)
            self._due.pop(entry, None)
        else:
            self._flush_in(PAUSE)
        return bool(self.troubles.pop(entry, None) or details.problem or details.foreign_sidecar)

    def _take_trouble(self, entry: Entry, trouble: Trouble) -> bool:
        if entry not in self.unsaved:  # it was discarded while it was being tried again
            return False
        self._due.pop(entry, None)
        self.troubles[entry] = trouble
        self._flush_in(RETRY)
        return True


def _save_all(orders: list[tuple[Entry, bool]]) -> list[Result]:
    from engine.library.edits.locking import edits_locked

    read = [_or_trouble(partial(reading.details_of, entry)) for entry, _ in orders]
    with edits_locked():
        begun = [
            details if isinstance(details, Trouble) else _or_trouble(partial(_begin, details, *order))
            for details, order in zip(read, orders, strict=True)
        ]
        return [one if isinstance(one, Trouble) else _or_trouble(one) for one in begun]


def _begin(details: Details, entry: Entry, insist: bool) -> Callable[[], Result]:
    from engine.library.edits.store import ConflictError, Save

    edit, seen = replace(details.opening, **entry.changes), details.record
    try:
        save = Save(details.file, edit, entry.basis, seen=seen, insist=insist)
    except (ConflictError, SavedEditError) as error:
        trouble = Trouble(str(error), needs_decision=True)
        # A new basis alone is not worth a question.
        return lambda: (details, seen) if seen and seen.edit == replace(edit, pin=None) else trouble
    return lambda: (details, save.finish())


def _or_trouble(step: Callable[[], Value]) -> Value | Trouble:
    try:
        return step()
    except Exception as error:  # one photo never stops the rest
        return Trouble(describe_error(error))
