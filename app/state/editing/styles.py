"""The user's styles: applying one, adding a colleague's, and passing one on."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from unicodedata import normalize

import numpy as np

from app.state.editing.editor import Editor
from app.state.jobs.tasks import FileTasks
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.engine_loader import EngineLoader
from engine.adjust.edit import STYLES
from engine.core.disk import write_atomically
from engine.core.errors import reason
from engine.library import styles
from engine.library.styles import SUFFIX, StyleError


class Styles:
    def __init__(self, file_tasks: FileTasks, shoot: Shoot, editor: Editor, loader: EngineLoader) -> None:
        self._file_tasks, self._shoot, self._editor, self._loader = file_tasks, shoot, editor, loader

    @property
    def own(self) -> list[str]:
        """Those that are sound."""
        return [name for name in self._loader.weights if name not in STYLES]

    @property
    def in_use(self) -> str | None:
        """The current photo's style, if it is one of the user's."""
        entry = self._shoot.current
        return entry.edit.style if entry and entry.edit.style in self.own else None

    def apply(self, name: str, targets: Sequence[Entry]) -> None:
        """At an amount of 0 it would not show."""
        wanted = {entry: {"style": name, "amount": entry.edit.amount or 1.0} for entry in targets}
        self._editor.change("Style", wanted)

    def add(self, file: Path, name: str | None = None) -> None:
        self._file_tasks.run(partial(_install, file, name or file.stem), self._added)

    def save_copy(self, name: str, path: Path) -> None:
        self._file_tasks.run(partial(_copy, name, path), self._file_tasks.announced.emit)

    def find_folder(self, then: Callable[[Path], object]) -> None:
        self._file_tasks.run(_made_folder, then)

    def _added(self, text: str) -> None:
        self._loader.refresh_styles()
        self._file_tasks.announced.emit(text)


def _install(file: Path, wanted: str) -> str:
    """A damaged style of that name is replaced, and a sound one never is."""
    weights, wanted = styles.read_style(file), normalize("NFC", wanted)
    taken = {name.casefold(): name for name in styles.style_names()}
    numbers, name = count(2), wanted
    while other := taken.get(name.casefold()):
        try:
            theirs = styles.read_style(styles.style_path(other))
        except StyleError:
            break
        if all(np.array_equal(weights[key], theirs[key]) for key in weights):
            return f"The style “{other}” is already in the Style list."
        ending = f" ({next(numbers)})"
        name = wanted[: styles.LONGEST_NAME - len(ending)] + ending
    name = styles.install_style(file, name, replace=bool(other))
    aside = "" if name.casefold() == wanted.casefold() else f", since another style is called “{wanted}”"
    return f"Added “{name}” to the Style list{aside}."


def _copy(name: str, path: Path) -> str:
    if path.suffix.lower() != SUFFIX:  # so a photo is never written over
        path = path.with_name(path.name + SUFFIX)
        if os.path.lexists(path):  # the file dialog asked about another name
            raise StyleError(f"there is already a file named {path.name}")
    try:
        write_atomically(path, styles.style_path(name).read_bytes())
    except OSError as error:
        raise StyleError(f"the file {path.name} cannot be written: {reason(error)}") from error
    return f"Saved the style “{name}” as {path.name}."


def _made_folder() -> Path:
    (folder := styles.styles_folder()).mkdir(parents=True, exist_ok=True)
    return folder
