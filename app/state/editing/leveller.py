"""Levels the current photo along a drawn line, or the selection by its own lines."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from app.state.editing.editor import Editor
from app.state.editing.surveyor import Surveyor
from app.state.jobs.wording import photo_count, sentence
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments
from app.state.viewing.pictures import original_of
from app.state.viewing.view import View
from app.state.viewing.viewport import Point
from engine.adjust.edit import Edit

if TYPE_CHECKING:
    from engine.develop.development import Development


class Leveller:
    def __init__(
        self, shoot: Shoot, view: View, editor: Editor, developments: Developments, surveyor: Surveyor
    ) -> None:
        self._shoot, self._view, self._editor = shoot, view, editor
        self._developments, self._surveyor = developments, surveyor

    def along(self, start: Point, end: Point) -> None:
        """Each end is a share of the frame."""
        from engine.tools.levelling.level import level_along

        if (entry := self._shoot.current) and (development := self._developments.current):
            line = np.array([start, end])
            self._editor.adjust("Level", level_along(line, entry.edit, development.photo.size))
            self._view.set(tool=None)

    def auto(self, *, upright: bool) -> None:
        entries = self._editor.targets
        apply = partial(self._apply, upright, {entry: entry.edit for entry in entries if entry.details})
        self._surveyor.start({entry: entry for entry in entries}, partial(_find, upright), apply)

    def _apply(self, upright: bool, before: dict[Entry, Edit], found: dict[Entry, dict[str, float]]) -> None:
        from engine.tools.levelling.level import shortfall

        # A frame that was changed meanwhile is the user's newer word.
        found = {
            e: one for e, one in found.items() if original_of(before.get(e, e.edit)) == original_of(e.edit)
        }
        self._editor.change("Auto upright" if upright else "Auto level", found)
        if len(found) == 1:
            [(entry, changes)] = found.items()
            why = shortfall(changes, upright=upright)
            done = sentence(why) if why else f"{entry.name} is {'upright' if upright else 'level'}."
        else:
            lacking = sum(not changes for changes in found.values())
            unchanged = f"; no clear lines were found in {lacking:,}" * bool(lacking)
            done = f"Levelled {photo_count(len(found) - lacking)}{unchanged}."
        self._editor.announced.emit(done if found else "")


def _find(upright: bool, edit: Edit, opened: Callable[[], Development]) -> dict[str, float]:
    from engine.tools.levelling.level import auto_level

    return auto_level(opened().photo, edit, upright=upright)
