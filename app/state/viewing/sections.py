"""The panel's sections: which are unfolded, which are changed, and which are switched off to compare."""

from app.state.shoot.preferences import Preferences
from app.state.shoot.shoot import Shoot
from app.state.viewing.view import Showing, View
from engine.adjust.edit import ADJUSTMENTS, Edit

SECTION_OF = {name: one.section or one.group for name, one in ADJUSTMENTS.items()}


def settings_of(*sections: str) -> list[str]:
    return [name for name, section in SECTION_OF.items() if section in sections]


def left_out(edit: Edit, showing: Showing) -> list[str]:
    """Those switched off, but for any that the previewed preset would change, and so switch on."""
    changed = {SECTION_OF[name] for name, value in showing.preview if value != getattr(edit, name)}
    return [section for section in showing.switched_off if section not in changed]


def _differing(first: Edit, second: Edit) -> set[str]:
    return {title for name, title in SECTION_OF.items() if getattr(first, name) != getattr(second, name)}


class Sections:
    """Switching off is no part of the edit. It ends with the photo, or when the section is changed."""

    def __init__(self, shoot: Shoot, view: View, preferences: Preferences) -> None:
        self._shoot, self._view, self._preferences = shoot, view, preferences
        self._switched_at = Edit()
        shoot.moved.connect(lambda: view.set(switched_off=()))
        shoot.updated.connect(lambda _: self._show_what_changed())

    @property
    def changed(self) -> set[str]:
        entry = self._shoot.current
        return _differing(entry.edit, entry.unedited) if entry else set()

    def is_unfolded(self, section: str) -> bool:
        return section in self._preferences.now.unfolded

    def unfold(self, section: str, unfolded: bool = True) -> None:
        if unfolded != self.is_unfolded(section):
            self._preferences.set(unfolded=sorted({*self._preferences.now.unfolded} ^ {section}))

    def switch(self, section: str, on: bool) -> None:
        if entry := self._shoot.current:
            self._switched_at = entry.edit
            others = tuple(other for other in self._view.now.switched_off if other != section)
            self._view.set(page="photo", switched_off=others if on else (*others, section))

    def _show_what_changed(self) -> None:
        if (off := self._view.now.switched_off) and (entry := self._shoot.current):
            changed = _differing(entry.edit, self._switched_at)
            self._view.set(switched_off=tuple(section for section in off if section not in changed))
