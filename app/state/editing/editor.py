"""Every change to an edit goes through here, to be undoable and saved."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from app.state.editing.history import History, Step
from app.state.jobs.events import Event
from app.state.jobs.wording import in_sentence, photo_count
from app.state.shoot.entry import Changes, Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.view import View
from engine.adjust.edit import ADJUSTMENTS, RANGES, REJECTED, Edit
from engine.adjust.offsets import paired
from engine.adjust.reorienting import flipped, turned

_BOXES = {name: one.copied_as or one.label for name, one in ADJUSTMENTS.items()}
SETTING_GROUPS = tuple(dict.fromkeys(_BOXES.values()))
USUAL_GROUPS = {_BOXES[name] for name, one in ADJUSTMENTS.items() if one.group not in ("Frame", "Rating")}


class Editor:
    def __init__(self, shoot: Shoot, view: View) -> None:
        self.history = History()
        self.clipboard: Changes = {}
        self.edited: Event[[Sequence[Entry]]] = Event()
        self.announced: Event[[str]] = Event()  # what was done, where it may not be plain to see
        self._shoot, self._view = shoot, view
        self._early_nudge = 0.0  # pressed before the current photo's suggested t was known
        shoot.moved.connect(self._forget_nudge)
        shoot.replaced.connect(self.history.forget)
        shoot.updated.connect(self._catch_up)

    @property
    def targets(self) -> list[Entry]:
        """As in Lightroom: the selection in the grid, and elsewhere the photo on show."""
        if self._view.now.page == "grid":
            return self._shoot.selection
        return [self._shoot.current] if self._shoot.current else []

    def adjust(self, label: str, changes: Changes, gesture: Hashable = None) -> None:
        if entry := self._shoot.current:
            self.change(label, {entry: changes}, gesture)

    def nudge_t(self, by: float) -> None:
        if not (entry := self._shoot.current):
            return
        t = entry.metered("t") if entry.edit.t is None else entry.edit.t
        if t is None or not entry.details:
            self._early_nudge += by
        else:
            low, high = RANGES["t"]
            self.adjust("Exposure", {"t": round(min(max(t + by, low), high), 2)})

    def toggle_auto(self) -> None:
        if entry := self._shoot.current:
            self.adjust(
                "Exposure", {"t": round(entry.metered("t") or 0.0, 2) if entry.edit.t is None else None}
            )

    def rate(self, rating: int) -> None:
        self.change(
            "Reject" if rating == REJECTED else "Rating", {e: {"rating": rating} for e in self.targets}
        )

    def toggle_reject(self) -> None:
        if all(entry.rejected for entry in self.targets):
            self.unreject()
        else:
            self.rate(REJECTED)

    def unreject(self) -> None:
        self.change("Keep", {entry: {"rating": 0} for entry in self.targets if entry.rejected})

    def rotate(self, turns: int) -> None:
        self.change("Rotate", {entry: turned(entry.edit, turns) for entry in self.targets if entry.details})

    def flip(self, way: str) -> None:
        self.change("Flip", {entry: flipped(entry.edit, way) for entry in self.targets if entry.details})

    def reset(self) -> None:
        self.change("Reset", {entry: _all_but_rating(entry.unedited) for entry in self.targets})

    def update_auto(self) -> None:
        self.change("Update to the current auto", {entry: {"pin": None} for entry in self._shoot.selection})
        self.announced.emit(f"Updated {photo_count(len(self._shoot.selected))} to the current auto.")

    def copy(self, groups: Iterable[str]) -> None:
        if (entry := self._shoot.current) and entry.details:
            settings = replace(entry.edit, rating=entry.rating)
            self.clipboard = {name: getattr(settings, name) for name in settings_in(groups)}
            self.announced.emit(f"Copied the settings of {entry.name}.")

    def paste(self) -> None:
        self.change("Paste", dict.fromkeys(self._shoot.selection, self.clipboard))
        self.announced.emit(f"Pasted the settings to {photo_count(len(self._shoot.selected))}.")

    def undo(self) -> None:
        if self.history.past:
            self._revisit(self.history.undo())
            self.announced.emit(f"Undone: {in_sentence(self.history.future[-1].label)}.")

    def redo(self) -> None:
        if self.history.future:
            self._revisit(self.history.redo())
            self.announced.emit(f"Redone: {in_sentence(self.history.past[-1].label)}.")

    def change(self, label: str, wanted: dict[Entry, Changes], gesture: Hashable = None) -> None:
        """One undo step, however many photos."""
        wanted = {entry: paired(changes) for entry, changes in wanted.items()}
        after = {
            entry: entry.changes | changes
            for entry, changes in wanted.items()
            if not entry.details or replace(entry.edit, **changes) != entry.edit
        }
        if after:
            self.history.record(Step(label, {entry: entry.changes for entry in after}, after), gesture)
            self._apply(after)
            self.announced.emit("")

    def _revisit(self, changes: dict[Entry, Changes]) -> None:
        """Goes to the photo that is undone, so that nothing changes out of sight."""
        self._apply(changes)
        shown = [entry for entry in changes if entry in self._shoot.rows]
        if shown and self._shoot.current not in changes and not self._shoot.selected.issuperset(shown):
            self._shoot.go_to(shown[0], shown)

    def _apply(self, changes: dict[Entry, Changes]) -> None:
        for entry, its_changes in changes.items():
            entry.take_changes(its_changes)
        self.edited.emit(list(changes))
        self._shoot.touch(list(changes))

    def _catch_up(self, _entries: Sequence[Entry]) -> None:
        if nudge := self._early_nudge:
            self._forget_nudge()
            self.nudge_t(nudge)

    def _forget_nudge(self) -> None:
        self._early_nudge = 0.0


def boxes_of(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(_BOXES[name] for name in names))


def settings_in(boxes: Iterable[str]) -> list[str]:
    chosen = set(boxes)
    return [name for name, box in _BOXES.items() if box in chosen]


def _all_but_rating(edit: Edit) -> Changes:
    return {name: value for name, value in vars(edit).items() if name != "rating"}
