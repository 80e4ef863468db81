"""Adds photos to the shoot as they arrive in the folders that are open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from app.state.editing.editor import Editor
from app.state.jobs.events import Event, on_any
from app.state.jobs.wording import one_line, photo_count
from app.state.jobs.workers import Job, Workers
from app.state.opening.catalogue import Catalogue
from app.state.opening.merging import merge
from app.state.opening.polling import FolderPoller, NewPhoto, PollResult
from app.state.shoot.entry import Entry
from app.state.shoot.preferences import Preferences
from app.state.shoot.shoot import Shoot
from app.state.viewing.view import View

AFTER_A_FAULT = 10.0  # seconds


@dataclass(eq=False)
class _Watch:
    paths: list[Path]
    poller: FolderPoller
    take: Callable[[list[NewPhoto]], None]
    last: PollResult | None = None
    to_retry: list[Path] = field(default_factory=list)
    retried: set[Path] = field(default_factory=set)

    def retry_failed(self, entries: Sequence[Entry]) -> None:
        paths = [entry.path for entry in entries if entry.failure and entry.path not in self.retried]
        self.to_retry += paths
        self.retried.update(paths)


class Watcher:
    def __init__(
        self,
        workers: Workers,
        shoot: Shoot,
        view: View,
        catalogue: Catalogue,
        editor: Editor,
        preferences: Preferences,
    ) -> None:
        self.changed: Event[[]] = Event()
        self.announced: Event[[str]] = Event()
        self.failed: Event[[str]] = Event()
        self._workers, self._shoot, self._view = workers, shoot, view
        self._catalogue, self._editor, self._preferences = catalogue, editor, preferences
        self._open: _Watch | None = None
        self._empty: _Watch | None = None  # a folder that opens with its first photo
        on_any(self._follow_catalogue, catalogue.changed, preferences.changed)
        shoot.updated.connect(self._retry_failed)

    @property
    def note(self) -> str:
        """For the bottom line."""
        if self._empty and self._empty.last and self._empty.last.folders:
            return f"Waiting for photos in {_name(self._empty.last.folders)}"
        if not (self._open and (last := self._open.last) and last.folders):
            return ""
        if last.unreachable:
            return f"Cannot reach {_name(last.unreachable)}"
        return f"Watching {_name(last.folders)}"

    def _follow_catalogue(self) -> None:
        self._open = self._watch(self._open, self._catalogue.paths, self._add)
        self._empty = self._watch(self._empty, self._catalogue.empty, self._open_empty)
        self.changed.emit()

    def _watch(
        self, watch: _Watch | None, paths: list[Path], take: Callable[[list[NewPhoto]], None]
    ) -> _Watch | None:
        if not paths or not self._preferences.now.watch_folders or self._catalogue.opening:
            return None
        if not watch or watch.paths is not paths:
            entries = self._shoot.entries if paths is self._catalogue.paths else []
            watch = _Watch(paths, FolderPoller(paths, [entry.source for entry in entries]), take)
            watch.retry_failed(entries)
            self._workers.loop.post(partial(self._look, watch))
        return watch

    def _retry_failed(self, entries: Sequence[Entry]) -> None:
        if self._open:
            self._open.retry_failed(entries)

    def _look(self, watch: _Watch) -> None:
        if watch in (self._open, self._empty):
            work, watch.to_retry = partial(watch.poller.poll, watch.to_retry), []
            self._workers.run(Job(work, partial(self._take, watch), partial(self._fail, watch)))

    def _take(self, watch: _Watch, result: PollResult) -> None:
        if watch not in (self._open, self._empty):
            return
        if result.folders:
            self._workers.loop.later(result.pause, partial(self._look, watch))
        note, watch.last = self.note, result
        if result.photos:
            watch.take(result.photos)
        if self.note != note:
            self.changed.emit()

    def _fail(self, watch: _Watch, why: str) -> None:
        self._workers.loop.later(AFTER_A_FAULT, partial(self._look, watch))
        if watch in (self._open, self._empty):
            self.failed.emit(f"New photos may be missing: {why}")

    def _open_empty(self, photos: list[NewPhoto]) -> None:
        if not all(photo.is_export for photo in photos):
            self._catalogue.open(self._catalogue.empty)

    def _add(self, photos: list[NewPhoto]) -> None:
        shoot = self._shoot
        added, successors = merge(shoot, self._editor, photos)
        if added:
            self.announced.emit(f"Added {added[0].name if len(added) == 1 else photo_count(len(added))}.")
        shown = [entry for entry in (*successors, *added) if entry in shoot.rows]
        if shown and self._preferences.now.show_arrivals and not self._view.now.tool:
            shoot.go_to(max(shown, key=shoot.rows.__getitem__))


def _name(folders: list[Path]) -> str:
    return one_line(folders[0].name or str(folders[0])) if len(folders) == 1 else f"{len(folders)} folders"
