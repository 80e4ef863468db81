"""The brackets that were found in a shoot, as the user corrects them."""

import threading
from collections.abc import Sequence
from functools import partial

from app.state.jobs.events import Event
from app.state.jobs.workers import Job, Workers
from app.state.shoot.entry import Entry
from engine.fusion.stops import can_fuse

Found = tuple[list[list[Entry]], list[Entry], dict[Entry, str]]


class BracketSets:
    def __init__(self, workers: Workers, entries: Sequence[Entry]) -> None:
        self.failure = ""
        self.sets: list[list[Entry]] = []
        self.problems: dict[Entry, str] = {}
        self.changed: Event[[]] = Event()
        self._order: dict[Entry, int] = {}
        self._closed = threading.Event()
        workers.run(Job(partial(_search, list(entries), self._closed), self._take, self._fail))

    @property
    def left_over(self) -> list[Entry]:
        grouped = {entry for frames in self.sets for entry in frames}
        return [entry for entry in self._order if entry not in grouped]

    def group(self, entries: Sequence[Entry]) -> None:
        """Takes them from wherever they are, which splits a set or joins two."""
        self._arrange([*self._without(entries), sorted(entries, key=self._order.__getitem__)])

    def leave_out(self, entries: Sequence[Entry]) -> None:
        self._arrange(self._without(entries))

    def close(self) -> None:
        """Ends the search, and tells no listener anything more."""
        self._closed.set()

    def _without(self, entries: Sequence[Entry]) -> list[list[Entry]]:
        return [[entry for entry in frames if entry not in entries] for frames in self.sets]

    def _arrange(self, sets: list[list[Entry]]) -> None:
        fusible = [frames for frames in sets if can_fuse(len(frames))]
        self.sets = sorted(fusible, key=lambda frames: self._order[frames[0]])
        if not self._closed.is_set():
            self.changed.emit()

    def _take(self, found: Found) -> None:
        sets, entries, self.problems = found
        self._order = {entry: place for place, entry in enumerate(entries)}
        self._arrange(sets)

    def _fail(self, why: str) -> None:
        self.failure = why
        self._arrange([])


def _search(entries: list[Entry], closed: threading.Event) -> Found:
    from engine.fusion.sets import find_sets

    of = {entry.source: entry for entry in entries}
    found = find_sets(list(of), closed.is_set)
    listed = set(found.left_over).union(*found.brackets)
    return (
        [[of[source] for source in bracket] for bracket in found.brackets],
        [entry for source, entry in of.items() if source in listed],
        {of[source]: why for source, why in found.unreadable},
    )
