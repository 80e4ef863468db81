"""The shipped presets and the user's own: listing, finding, saving, renaming and deleting them."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from assets import PRESETS
from engine.core.disk import set_aside, write_atomically
from engine.core.errors import reason
from engine.library.places import data_folder
from engine.library.presets.preset import Preset, PresetError, checked_name, key_of
from engine.library.presets.preset_file import SUFFIX, encode_preset, is_preset_file, read_preset

_LONGEST_STEM = 40


def presets_folder() -> Path:
    return data_folder() / "presets"


def find_preset(text: str) -> Preset:
    """By its name, or else by its file. Raises `PresetError`."""
    path, shelf = Path(text), Shelf()
    return read_preset(path) if not shelf.get(text) and is_preset_file(path) else shelf.named(text)


class Shelf:
    """What was on disk when it was made, and what it has changed since. Its methods raise `PresetError`."""

    def __init__(self) -> None:
        self.problems: list[str] = []  # a line for each file that cannot be used
        self._held: dict[str, tuple[Preset, Path]] = {}
        for file in (*_files_in(PRESETS), *_files_in(presets_folder())):
            try:
                preset = read_preset(file)
            except PresetError as error:
                self.problems.append(str(error))
                continue
            if self._held.setdefault(key_of(preset.name), (preset, file))[1] != file:
                self.problems.append(f"the preset {file.name} has the name of another, “{preset.name}”")

    @property
    def presets(self) -> list[Preset]:
        """The user's ungrouped ones, the shipped ones, and then the other groups."""
        presets = (preset for preset, _ in self._held.values())
        return sorted(
            presets, key=lambda p: (bool(p.group), self.is_own(p), p.group.casefold(), key_of(p.name))
        )

    def is_own(self, preset: Preset) -> bool:
        return self._held[key_of(preset.name)][1].parent != PRESETS

    def get(self, name: str) -> Preset | None:
        return held[0] if (held := self._held.get(key_of(name))) else None

    def named(self, name: str) -> Preset:
        if preset := self.get(name):
            return preset
        close = [f"“{self._held[key][0].name}”" for key in get_close_matches(key_of(name), self._held)]
        hint = f"; did you mean {' or '.join(close)}?" if close else ""
        damaged = f" ({self.problems[0]})" if self.problems and not close else ""
        raise PresetError(f"there is no preset named “{name}”{hint}{damaged}")

    def save(self, preset: Preset, *, overwrite: bool = False) -> Preset:
        """Returns it as it is listed."""
        group = preset.group.strip() and checked_name(preset.group)
        preset = Preset(checked_name(preset.name), preset.settings, group)
        if (taken := self.get(preset.name)) and not overwrite:
            raise PresetError(f"there is already a preset named “{taken.name}”")
        file = self._own_file(preset.name) if taken else _file_for(preset.name)
        with _writing(preset.name):
            file.parent.mkdir(parents=True, exist_ok=True)
            if not taken and os.path.lexists(file):  # damaged, from a newer release, or just now another's
                set_aside(file)
            write_atomically(file, encode_preset(preset))
        self._held[key_of(preset.name)] = preset, file
        return preset

    def rename(self, name: str, new_name: str) -> Preset:
        self._own_file(name)
        is_same = key_of(name) == key_of(new_name)
        renamed = self.save(replace(self.named(name), name=new_name), overwrite=is_same)
        if not is_same:
            self.delete([name])
        return renamed

    def delete(self, names: Sequence[str]) -> list[str]:
        """None is deleted if one is not the user's. Returns their names as they were listed."""
        files = {self.named(name).name: self._own_file(name) for name in names}
        for name, file in files.items():
            with _writing(name):
                file.unlink(missing_ok=True)
            del self._held[key_of(name)]
        return list(files)

    def _own_file(self, name: str) -> Path:
        if not self.is_own(preset := self.named(name)):
            raise PresetError(f"the preset “{preset.name}” comes with Flowlight, and cannot be changed")
        return self._held[key_of(name)][1]


def _file_for(name: str) -> Path:
    """The name is kept inside. The digest parts names that have the same letters, and CON from a device."""
    letters = "-".join(re.findall(r"\w+", name))[:_LONGEST_STEM] or "preset"
    return presets_folder() / f"{letters}-{hashlib.sha256(key_of(name).encode()).hexdigest()[:8]}{SUFFIX}"


def _files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"[!.]*{SUFFIX}"))


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PresetError(f"the preset “{name}” cannot be changed on disk: {reason(error)}") from error
