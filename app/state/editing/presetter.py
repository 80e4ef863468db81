"""Previews a preset, applies it to the selection, and then sets its strength."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import partial

from app.state.editing.editor import Editor
from app.state.editing.preset_library import PresetLibrary
from app.state.editing.surveyor import Surveyor
from app.state.jobs.events import Event
from app.state.jobs.wording import photo_count
from app.state.shoot.entry import Changes, Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.view import View
from engine.library.presets.preset import Blend, Preset


@dataclass(eq=False)
class Applied:
    """A preset on one photo. It holds for as long as the photo has the values that some strength gave it."""

    preset: Preset
    before: Entry
    given: dict[float, Changes] = field(default_factory=dict)  # by strength, the latest last
    blend: Blend | None = None

    def strength_in(self, entry: Entry) -> float | None:
        settings = vars(entry.edit).items()
        return next((at for at in reversed(self.given) if self.given[at].items() <= settings), None)

    def give(self, strength: float, changes: Changes) -> Changes:
        self.given.pop(strength, None)
        return self.given.setdefault(strength, changes)


class Presetter:
    def __init__(
        self, shoot: Shoot, view: View, editor: Editor, library: PresetLibrary, surveyor: Surveyor
    ) -> None:
        self.changed: Event[[]] = Event()
        self._shoot, self._view, self._editor = shoot, view, editor
        self._library, self._surveyor = library, surveyor
        self._applied: dict[Entry, Applied] = {}
        self._asked: tuple[float, Hashable] = 1.0, None  # the latest strength, and its gesture
        shoot.replaced.connect(self._applied.clear)
        shoot.moved.connect(lambda: self.preview(None))

    @property
    def current(self) -> tuple[Preset, float] | None:
        """The current photo's preset, and its strength."""
        entry = self._shoot.current
        if not entry or not (applied := self._applied.get(entry)):
            return None
        return None if (strength := applied.strength_in(entry)) is None else (applied.preset, strength)

    def preview(self, preset: Preset | None) -> None:
        entry, missing = self._shoot.current, self._library.now.missing
        changes = preset.changes_to(entry.edit) if preset and entry else {}
        self._view.set(preview=tuple(pair for pair in changes.items() if pair[1] not in missing))

    def apply(self, preset: Preset) -> None:
        entries, holding = self._shoot.selection, self._holding(preset)
        self._applied |= {entry: Applied(preset, replace(entry)) for entry in entries if entry not in holding}
        wanted = {
            e: self._applied[e].give(1.0, preset.changes_to(self._applied[e].before.edit)) for e in entries
        }
        self._editor.change("Preset", wanted)
        self.preview(None)
        self._editor.announced.emit(f"Applied “{preset.name}” to {photo_count(len(entries))}.")
        self.changed.emit()

    def set_strength(self, strength: float, gesture: Hashable = None) -> None:
        """For the selected photos that have the current one's preset."""
        holding = self._holding(self.current[0]) if self.current else {}
        self._asked = strength, gesture
        if not (unready := {entry: one.before for entry, one in holding.items() if not one.blend}):
            self._blend(holding)
        elif self._surveyor.can_start:
            preset = holding[next(iter(unready))].preset
            self._surveyor.start(
                unready,
                lambda edit, opened: Blend(preset, edit, lambda one: opened().resolve(one)),
                partial(self._take, holding),
            )

    def _take(self, holding: dict[Entry, Applied], blends: dict[Entry, Blend]) -> None:
        for entry, blend in blends.items():
            holding[entry].blend = blend
        self._blend({entry: one for entry, one in holding.items() if self._holds(entry) is one})

    def _blend(self, holding: dict[Entry, Applied]) -> None:
        strength, gesture = self._asked
        wanted = {e: one.give(strength, one.blend.at(strength)) for e, one in holding.items() if one.blend}
        self._editor.change("Preset strength", wanted, gesture)
        self.changed.emit()

    def _holding(self, preset: Preset) -> dict[Entry, Applied]:
        found = {entry: self._holds(entry) for entry in self._shoot.selection}
        return {entry: applied for entry, applied in found.items() if applied and applied.preset == preset}

    def _holds(self, entry: Entry) -> Applied | None:
        applied = self._applied.get(entry)
        return applied if applied and applied.strength_in(entry) is not None else None
