"""The open photos: their order, the filter, and which are current and selected."""

from bisect import insort
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from app.state.jobs.events import Event
from app.state.shoot.entry import Entry

FILTERS: dict[str, Callable[[Entry], bool]] = {
    "All photos": lambda entry: True,
    "Not rejected": lambda entry: not entry.rejected,
    "1 star or more": lambda entry: entry.rating >= 1,
    "2 stars or more": lambda entry: entry.rating >= 2,
    "3 stars or more": lambda entry: entry.rating >= 3,
    "4 stars or more": lambda entry: entry.rating >= 4,
    "5 stars": lambda entry: entry.rating == 5,
    "Unrated": lambda entry: entry.rating == 0,
    "Rejected": lambda entry: entry.rejected,
    "Edited": lambda entry: entry.edited,
}
NO_FILTER = next(iter(FILTERS))


class Shoot:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.shown: list[Entry] = []  # those that pass the filter
        self.rows: dict[Entry, int] = {}
        self.on_screen: list[Entry] = []  # those whose thumbnails can be seen
        self.filter = NO_FILTER
        self.current: Entry | None = None
        self.selected: set[Entry] = set()
        self.direction = 1  # of the last move
        self.replaced: Event[[]] = Event()
        self.relisted: Event[[]] = Event()
        # Told what was shown before, and what was refreshed. Those that stay keep their order.
        self.amended: Event[[Sequence[Entry], Sequence[Entry]]] = Event()
        self.moved: Event[[]] = Event()
        self.reselected: Event[[]] = Event()
        self.scrolled: Event[[]] = Event()
        self.updated: Event[[Sequence[Entry]]] = Event()
        self._browsed = False
        self._anchor: Entry | None = None

    @property
    def anchor(self) -> Entry | None:
        """The photo that the selection began from."""
        return self._anchor if self._anchor in self.selected else self.current

    @property
    def selection(self) -> list[Entry]:
        return sorted(self.selected, key=self.rows.__getitem__)

    def replace(self, entries: list[Entry]) -> None:
        self.entries, self.shown, self.on_screen, self.rows = entries, [], [], {}
        self.filter, self.current, self.selected, self.direction = NO_FILTER, None, set(), 1
        self._browsed = False
        self.replaced.emit()
        self._relist()

    def correct(self, entries: list[Entry]) -> None:
        """The same shoot, listed more exactly."""
        self.entries = entries
        if self.current not in entries:
            self.current = None
        self._relist()

    def take_in(
        self, added: Sequence[Entry], successors: Mapping[Entry, Entry], refreshed: Sequence[Entry]
    ) -> None:
        """Keeps the user's place, and moves the selection from each replaced photo to its successor."""
        before, previous = self.shown, self.current
        self.entries = [entry for entry in self.entries if entry not in successors]
        for entry in dict.fromkeys([*successors.values(), *added]):
            if entry not in refreshed:
                insort(self.entries, entry, key=_capture_time)
        self.current = successors.get(previous, previous) if previous else None
        self.selected = {successors.get(entry, entry) for entry in self.selected}
        self._anchor = successors.get(self._anchor, self._anchor) if self._anchor else None
        self._filter()
        self.amended.emit(before, refreshed)
        if self.current is not previous:
            self.moved.emit()
            self.reselected.emit()
        self.updated.emit([*added, *successors.values(), *refreshed])

    def sort_by_capture_time(self) -> None:
        """Photos without a time go last, and ties stay in the order of their names."""
        self.entries = sorted(self.entries, key=_capture_time)
        current = self.current
        if current and not self._browsed and not current.changes and not current.reading:
            self.current, self.selected = None, set()  # not yet seen, so the shoot can open at its start
        self._relist()

    def set_filter(self, name: str) -> None:
        self.filter = name
        self._relist()

    def touch(self, entries: Sequence[Entry]) -> None:
        """Says that these entries have changed."""
        passes = FILTERS[self.filter]
        # The photo in hand stays under the Edited filter while a slider crosses its default.
        spared = self.current if self.filter == "Edited" else None
        if any(passes(entry) != (entry in self.rows) for entry in entries if entry is not spared):
            self._relist()
        self.updated.emit(entries)

    def fail(self, entry: Entry, why: str) -> None:
        entry.failure = why
        self.touch([entry])

    def go_to(self, entry: Entry, selected: Iterable[Entry] | None = None) -> None:
        self._browsed = True
        previous, anchor, self.current = self.current, self.anchor, entry
        self.selected = {entry, *(selected or ())}
        self._anchor = anchor if anchor in self.selected else entry
        if entry is not previous:
            entry.failure = ""  # tried again, since its drive may be back
            self.moved.emit()
        self.reselected.emit()

    def step(self, by: int) -> None:
        if self.current:
            self.direction = 1 if by > 0 else -1
            self.go_to(self.shown[min(max(self.rows[self.current] + by, 0), len(self.shown) - 1)])

    def extend(self, by: int) -> None:
        """Moves on, and keeps what was selected; going back over it lets go of the last."""
        if self.current and 0 <= (row := self.rows[self.current] + by) < len(self.shown):
            dropped = {self.current} if self.shown[row] in self.selected else set()
            self.go_to(self.shown[row], self.selected - dropped)

    def select(self, entries: Iterable[Entry]) -> None:
        if self.current:
            self.go_to(self.current, entries)

    def neighbours(self) -> list[Entry]:
        """The likeliest next photos first."""
        if not self.current:
            return []
        rows = (self.rows[self.current] + step * self.direction for step in (1, -1, 2))
        return [self.shown[row] for row in rows if 0 <= row < len(self.shown)]

    def set_on_screen(self, entries: list[Entry]) -> None:
        if entries != self.on_screen:
            self.on_screen = entries
            self.scrolled.emit()

    def _relist(self) -> None:
        previous = self.current
        self._filter()
        self.relisted.emit()
        if self.current is not previous or previous is None:
            self.moved.emit()
        self.reselected.emit()

    def _filter(self) -> None:
        previous = self.current
        self.shown = list(filter(FILTERS[self.filter], self.entries))
        self.rows = {entry: row for row, entry in enumerate(self.shown)}
        if previous not in self.rows:
            later = self.entries[self.entries.index(previous) :] if previous else self.entries
            last = self.shown[-1] if self.shown else None
            self.current = next((entry for entry in later if entry in self.rows), last)
        self.selected = {entry for entry in (*self.selected, self.current) if entry and entry in self.rows}


def _capture_time(entry: Entry) -> datetime:
    return entry.facts.taken.replace(tzinfo=None) if entry.facts and entry.facts.taken else datetime.max
