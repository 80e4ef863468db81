"""Putting the user's LUTs on photos, and saving a photo's look as one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.state.editing.editor import Editor
from app.state.jobs.events import Event
from app.state.jobs.tasks import FileTasks
from app.state.jobs.wording import one_line, photo_count
from app.state.shoot.entry import Changes, Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.missing_files import MissingFiles
from engine.adjust.edit import Edit, Lut
from engine.core.errors import LutError, reason
from engine.tools.baking.saving import SUFFIX, SavedLook, save_look

if TYPE_CHECKING:
    from engine.develop.development import Development


class Luts:
    def __init__(
        self, file_tasks: FileTasks, shoot: Shoot, editor: Editor, missing_files: MissingFiles
    ) -> None:
        self.known: dict[Lut, None] = {}  # chosen since the window opened, or named by an edit
        self.changed: Event[[]] = Event()
        self._file_tasks, self._missing_files = file_tasks, missing_files
        self._shoot, self._editor = shoot, editor
        shoot.updated.connect(lambda entries: self._remember([entry.edit.lut for entry in entries]))

    def add(self, file: Path, targets: Sequence[Entry]) -> None:
        """Also mends every edit that names this LUT."""
        self._file_tasks.announced.emit(one_line(f"Reading {file.name}…"))
        self._file_tasks.run(partial(_import, file), partial(self._added, targets))

    def use(self, lut: Lut | None, targets: Sequence[Entry]) -> None:
        self._editor.change("LUT" if lut else "Remove LUT", {e: _changes(e.edit, lut) for e in targets})

    def save_look(self, development: Development, entry: Entry, path: Path) -> None:
        # The file dialog has asked about replacing only the name that was typed.
        if_exists = "overwrite" if path.suffix.lower() == SUFFIX else "rename"
        path = path if if_exists == "overwrite" else path.with_name(path.name + SUFFIX)
        self._file_tasks.announced.emit(one_line(f"Saving {path.name}…"))
        work = partial(_save, development, entry.edit, entry.path, path, if_exists)
        self._file_tasks.run(work, partial(self._saved, entry, path))

    def _remember(self, luts: Sequence[Lut | None]) -> None:
        if new := [lut for lut in luts if lut and lut not in self.known]:
            self.known |= dict.fromkeys(new)
            self.changed.emit()

    def _added(self, targets: Sequence[Entry], lut: Lut) -> None:
        still_open = set(self._shoot.entries)
        targets = [entry for entry in targets if entry in still_open]
        self._missing_files.look_again()
        self._remember([lut])
        self.use(lut, targets)
        where = photo_count(len(targets)) if targets else "the LUT list"
        self._file_tasks.announced.emit(one_line(f"Added {lut.name} to {where}."))

    def _saved(self, entry: Entry, asked: Path, look: SavedLook) -> None:
        saved = f"Saved the look of {entry.name} as {look.path.name}"
        self._file_tasks.announced.emit(one_line(f"{saved}."))
        kept = [f"{asked.name} was there already, and is kept"] if look.path != asked else []
        if notes := kept + look.losses:
            self._file_tasks.warned.emit(f"{saved}: {'; '.join(notes)}")


def _changes(edit: Edit, lut: Lut | None) -> Changes:
    if not lut:
        return {"lut": None, "lut_strength": Edit.lut_strength}
    # The same numbers under another name mend an edit, and do not change it.
    same = edit.lut and edit.lut.digest == lut.digest
    return {"lut": edit.lut if same else lut, "lut_strength": edit.lut_strength or Edit.lut_strength}


def _import(file: Path) -> Lut:
    from engine.library.luts.importing import import_lut

    return import_lut(file)


def _save(development: Development, edit: Edit, photo: Path, path: Path, if_exists: str) -> SavedLook:
    try:
        return save_look(development, edit, photo, path, if_exists)
    except OSError as error:
        raise LutError(f"the LUT {path.name} cannot be written: {reason(error)}") from error
