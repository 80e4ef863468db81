"""What the window remembers between runs."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from app.state.events import Event
from app.state.workers import Job, Lane, Workers
from engine.saved.disk import write_atomically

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
            yield Job(work, partial(self._take, len(changes)), partial(self._fail, len(changes)))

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


def _read(path: Path) -> Remembered:
    usual = asdict(Remembered())
    with suppress(FileNotFoundError, ValueError, AttributeError):
        stored = json.loads(path.read_bytes())
        return Remembered(
            **{name: value for name, value in stored.items() if type(value) is type(usual.get(name, ...))}
        )
    return Remembered()


def _update(path: Path, changes: list[Change]) -> Remembered:
    remembered = _changed(_read(path), changes)
    if changes:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(asdict(remembered), indent=2).encode())
    return remembered
