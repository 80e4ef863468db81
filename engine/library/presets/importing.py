"""Adding files and folders of presets to the user's own."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from engine.files.kinds import is_photo_name
from engine.library.presets.preset import LONGEST_NAME, Preset, PresetError, not_carried_over
from engine.library.presets.preset_file import is_preset_file, read_preset
from engine.library.presets.shelf import Shelf

MOST_FILES = 5000


@dataclass
class Imported:
    added: list[Preset] = field(default_factory=list)
    known: int = 0  # were there already
    failures: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # by part, how many presets had it

    @property
    def summary(self) -> str:
        added = f"“{self.added[0].name}”" if len(self.added) == 1 else f"{len(self.added):,} presets"
        others = {"already there": self.known, "could not be read": len(self.failures)}
        return "; ".join([f"imported {added}", *(f"{n:,} {what}" for what, n in others.items() if n)])

    @property
    def notes(self) -> list[str]:
        is_one = len(self.added) == 1
        parts = [part if is_one else f"{part} (in {n:,})" for part, n in self.left_out.most_common()]
        return [not_carried_over(parts)] * bool(parts) + self.failures


def import_presets(paths: Sequence[Path]) -> Imported:
    """One bad file does not stop the rest, and no preset is replaced. Raises `PresetError`."""
    files = [file for path in paths for file in (preset_files_in(path) if os.path.isdir(path) else [path])]  # noqa: PTH112
    if not 0 < len(files) <= MOST_FILES:
        many = f"{len(files):,} presets is over the limit of {MOST_FILES:,} at a time"
        raise PresetError(many if files else "there are no presets in that folder")
    shelf, imported = Shelf(), Imported()
    for file in files:
        try:
            preset = read_preset(file)
            if name := _free_name(shelf, preset):
                imported.added.append(shelf.save(replace(preset, name=name)))
                imported.left_out.update(preset.left_out)
            else:
                imported.known += 1
        except PresetError as error:
            imported.failures.append(str(error))
    return imported


def preset_files_in(folder: Path) -> Iterator[Path]:
    """At any depth, apart from what is hidden."""
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from presets_among([Path(place, name) for name in sorted(names) if not name.startswith(".")])


def presets_among(paths: Sequence[Path]) -> list[Path]:
    """An .xmp that is named after a photo is that photo's sidecar."""
    photos = {one for path in paths if is_photo_name(path.name) for one in (path, path.with_suffix(""))}
    return [path for path in paths if is_preset_file(path) and path.with_suffix("") not in photos]


def _free_name(shelf: Shelf, preset: Preset) -> str:
    """Its own, with a number if another has that. Empty if this very preset is there."""
    name, endings = preset.name, (f" ({number})" for number in count(2))
    while other := shelf.get(name):
        if other.settings == preset.settings:
            return ""
        name = preset.name[: LONGEST_NAME - len(ending := next(endings))] + ending
    return name
