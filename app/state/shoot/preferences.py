"""Keeps the window's settings at hand, and reads and writes them on a worker."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from app.state.jobs.events import Event
from app.state.jobs.workers import Job, Jobs, Lane, Workers
from engine.library.preferences import Change, WindowSettings, apply_changes, update_settings

MOST_RECENT = 8


class Preferences:
    def __init__(self, workers: Workers) -> None:
        self.now = WindowSettings()
        self.loaded: Event[[]] = Event()
        self.changed: Event[[]] = Event()
        self.failed: Event[[str]] = Event()
        self.damaged: Event[[str]] = Event()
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

    def _jobs(self) -> Jobs:
        if (changes := list(self._unwritten)) or self._unread:
            done = len(changes)
            yield Job(partial(update_settings, changes), partial(self._take, done), partial(self._fail, done))

    def _take(self, done: int, result: tuple[WindowSettings, Path | None]) -> None:
        stored, kept = result
        self.now = apply_changes(stored, self._unwritten[done:])
        self._finish(done)
        if kept:
            self.damaged.emit(
                f"The preferences were damaged. The old file, with any export presets, is {kept}"
            )

    def _fail(self, done: int, why: str) -> None:
        self.failed.emit(f"Preferences are not being kept: {why}")
        self._finish(done)

    def _finish(self, done: int) -> None:
        del self._unwritten[:done]
        if self._unread:
            self._unread = False
            self.loaded.emit()
        self.changed.emit()
