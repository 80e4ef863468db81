"""What the window remembers between runs."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from platformdirs import user_config_path

from app.state.jobs.events import Event
from app.state.jobs.workers import Job, Lane, Workers
from engine.core.disk import set_aside, write_atomically

MOST_RECENT = 8
SYSTEM_PROFILE = "system"


@dataclass(frozen=True)
class Remembered:
    recent: list[str] = field(default_factory=list)
    display_profile: str = SYSTEM_PROFILE
    watch_folders: bool = True
    show_arrivals: bool = False
    export_options: dict[str, Any] = field(default_factory=dict)
    export_presets: dict[str, dict[str, Any]] = field(default_factory=dict)


Change = Callable[[Remembered], Remembered]


class Preferences:
    """A change is made again to what is on disk, so that two windows do not undo each other's."""

    def __init__(self, workers: Workers) -> None:
        self.now = Remembered()
        self.loaded: Event[[]] = Event()
        self.changed: Event[[]] = Event()
        self.failed: Event[[str]] = Event()
        self.damaged: Event[[str]] = Event()
        self._path = user_config_path("flowlight", appauthor=False) / "window.json"
        self._unread = True
        self._unwritten: list[Change] = []
        self._lane = Lane(workers, self._jobs)

    @property
    def written(self) -> bool:
        return not self._unwritten

    def load(self) -> None:
        self._lane.wake()

    def change(self, change: Change) -> None:
        self._unwritten.append(change)
        self.now = change(self.now)
        self.changed.emit()
        self._lane.wake()

    def set(self, **values: Any) -> None:
        self.change(lambda old: replace(old, **values))

    def add_recent(self, paths: list[Path]) -> None:
        place = str(paths[0] if len(paths) == 1 else paths[0].parent)
        self.change(lambda old: replace(old, recent=[*dict.fromkeys([place, *old.recent])][:MOST_RECENT]))

    def _jobs(self) -> Iterator[Job[Any]]:
        if (changes := list(self._unwritten)) or self._unread:
            work = partial(_update, self._path, changes)
            yield Job(work, partial(self._take_file, len(changes)), partial(self._fail, len(changes)))

    def _take_file(self, done: int, result: tuple[Remembered, Path | None]) -> None:
        stored, kept = result
        self._take(done, stored)
        if kept:
            self.damaged.emit(
                f"The preferences were damaged. The old file, with any export presets, is {kept}"
            )

    def _take(self, done: int, stored: Remembered | None) -> None:
        del self._unwritten[:done]
        if stored:
            self.now = _changed(stored, self._unwritten)
        if self._unread:
            self._unread = False
            self.loaded.emit()
        self.changed.emit()

    def _fail(self, done: int, why: str) -> None:
        self.failed.emit(why)
        self._take(done, None)


def _changed(remembered: Remembered, changes: list[Change]) -> Remembered:
    for change in changes:
        remembered = change(remembered)
    return remembered


def _read(path: Path) -> tuple[dict[str, Any], bool]:
    """What can be used of it, and whether that is all. A later release's settings are passed on untouched."""
    try:
        stored = msgspec.convert(json.loads(path.read_bytes()), dict[str, Any])
    except FileNotFoundError:
        return {}, True
    except (ValueError, RecursionError, msgspec.ValidationError):
        return {}, False
    sound = {name: value for name, value in stored.items() if _is_valid(name, value)}
    if isinstance(presets := stored.get("export_presets"), dict):
        sound["export_presets"] = {
            name: preset for name, preset in presets.items() if _is_valid("export_presets", {name: preset})
        }
    return sound, sound == stored


def _is_valid(name: str, value: object) -> bool:
    try:
        msgspec.convert({name: value}, Remembered)
    except msgspec.ValidationError:
        return False
    return True


def _update(path: Path, changes: list[Change]) -> tuple[Remembered, Path | None]:
    """Also returns where a damaged file now is."""
    stored, is_whole = _read(path)
    remembered = _changed(msgspec.convert(stored, Remembered), changes)
    kept = None if is_whole else set_aside(path)
    if changes or kept:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(stored | asdict(remembered), indent=2).encode())
    return remembered, kept
