"""The list of presets, and the changes to it, which are made on a worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.state.jobs.events import Event
from app.state.jobs.tasks import FileTasks
from app.state.jobs.wording import sentence
from app.state.jobs.workers import Job, LatestJob, Workers
from app.state.shoot.entry import Part
from app.state.viewing.missing_files import missing_file
from engine.library.presets.preset import Preset, key_of
from engine.library.presets.shelf import Shelf, presets_folder

if TYPE_CHECKING:
    from engine.library.presets.importing import Imported


@dataclass(frozen=True)
class Listing:
    presets: dict[str, Preset] = field(default_factory=dict)  # by key, in order
    own: frozenset[str] = frozenset()
    missing: frozenset[Part] = frozenset()  # the styles and LUTs that they name, and this computer lacks
    problems: tuple[str, ...] = ()


class PresetLibrary:
    def __init__(self, workers: Workers, file_tasks: FileTasks) -> None:
        self.now = Listing()
        self.changed: Event[[]] = Event()
        self.reported: Event[[str, list[str]]] = Event()  # an import's summary and its notes
        self._file_tasks, self._reader = file_tasks, LatestJob(workers)

    def refresh(self) -> None:
        self._reader.run(Job(_list, self._take, self._file_tasks.warned.emit))

    def save(self, preset: Preset, *, overwrite: bool) -> None:
        self._change(lambda: f"Saved the preset “{Shelf().save(preset, overwrite=overwrite).name}”.")

    def rename(self, name: str, new_name: str) -> None:
        self._change(lambda: f"Renamed the preset to “{Shelf().rename(name, new_name).name}”.")

    def delete(self, names: Sequence[str]) -> None:
        self._change(lambda: f"Deleted {describe_presets(Shelf().delete(names))}.")

    def add(self, paths: Sequence[Path]) -> None:
        self._file_tasks.announced.emit("Importing presets…")
        self._file_tasks.run(partial(_import, paths), self._added)

    def find_folder(self, then: Callable[[Path], object]) -> None:
        self._file_tasks.run(_made_folder, then)

    def _change(self, work: Callable[[], str]) -> None:
        self._file_tasks.run(work, self._changed)

    def _changed(self, text: str) -> None:
        self.refresh()
        self._file_tasks.announced.emit(text)

    def _added(self, imported: "Imported") -> None:
        self._changed(summary := sentence(imported.summary))
        if notes := imported.notes:
            self.reported.emit(summary, list(map(sentence, notes)))

    def _take(self, listing: Listing) -> None:
        if new := [problem for problem in listing.problems if problem not in self.now.problems]:
            self._file_tasks.warned.emit(f"{new[0]}; it is in {presets_folder()}")
        if listing != self.now:
            self.now = listing
            self.changed.emit()


def describe_presets(names: Sequence[str]) -> str:
    return f"the preset “{names[0]}”" if len(names) == 1 else f"{len(names):,} presets"


def _list() -> Listing:
    shelf = Shelf()
    presets = {key_of(preset.name): preset for preset in shelf.presets}
    parts = {preset.settings.get(name) for preset in presets.values() for name in ("style", "lut")}
    own = frozenset(key for key, preset in presets.items() if shelf.is_own(preset))
    return Listing(
        presets,
        own,
        frozenset(part for part in parts if part and missing_file(part)),
        tuple(shelf.problems),
    )


def _import(paths: Sequence[Path]) -> "Imported":
    from engine.library.presets.importing import import_presets

    return import_presets(paths)


def _made_folder() -> Path:
    (folder := presets_folder()).mkdir(parents=True, exist_ok=True)
    return folder
