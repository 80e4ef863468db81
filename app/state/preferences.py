"""What the window remembers between runs."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from app.state.events import Event
from app.state.workers import Job, Lane, Workers
from engine.saved.store import write_atomically

MOST_RECENT = 8
SYSTEM_PROFILE = "system"


@dataclass(frozen=True)
class Remembered:
    recent: list[str] = field(default_factory=list)
    display_profile: str = SYSTEM_PROFILE
    export_options: dict[str, Any] = field(default_factory=dict)
    export_presets: dict[str, dict[str, Any]] = field(default_factory=dict)


class Preferences:
    def __init__(self, workers: Workers) -> None:
        self.now = Remembered()
        self.changed: Event[[]] = Event()
        self.failed: Event[[str]] = Event()
        self._workers = workers
        self._path = user_config_path("flowlight", appauthor=False) / "window.json"
        self._unwritten: dict[str, Any] = {}
        self._lane = Lane(workers, self._jobs)

    @property
    def written(self) -> bool:
        return not self._unwritten

    def load(self) -> None:
        self._workers.run(Job(partial(_read, self._path), self._take, self.failed.emit))

    def set(self, **changes: Any) -> None:
        self._unwritten = self._unwritten | changes
        self._take(self.now)
        self._lane.wake()

    def add_recent(self, paths: list[Path]) -> None:
        place = str(paths[0] if len(paths) == 1 else paths[0].parent)
        self.set(recent=[place, *(other for other in self.now.recent if other != place)][:MOST_RECENT])

    def _take(self, remembered: Remembered) -> None:
        self.now = replace(remembered, **self._unwritten)
        self.changed.emit()

    def _jobs(self) -> Iterator[Job[Any]]:
        if changes := self._unwritten:
            yield Job(
                partial(_write, self._path, changes),
                partial(self._wrote, changes),
                partial(self._wrote, changes),
            )

    def _wrote(self, changes: dict[str, Any], failure: str | None) -> None:
        if self._unwritten is changes:
            self._unwritten = {}
        if failure:
            self.failed.emit(failure)
        self.changed.emit()


def _read(path: Path) -> Remembered:
    usual = asdict(Remembered())
    with suppress(FileNotFoundError, ValueError, AttributeError):
        stored = json.loads(path.read_bytes())
        return Remembered(
            **{name: value for name, value in stored.items() if type(value) is type(usual.get(name, ...))}
        )
    return Remembered()


def _write(path: Path, changes: dict[str, Any]) -> None:
    """Only what has changed, so that two windows do not undo each other's choices."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(asdict(_read(path)) | changes, indent=2).encode())
