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
from app.state.opening.receiving import Delivery, Newcomer, Receiver
from app.state.shoot.entry import Entry
from app.state.shoot.preferences import Preferences
from app.state.shoot.shoot import Shoot
from app.state.viewing.view import View

AFTER_A_FAULT = 10.0  # seconds


@dataclass(eq=False)
class _Post:
    """One set of folders, for as long as it is watched."""

    paths: list[Path]
    receiver: Receiver
    take: Callable[[list[Newcomer]], None]
    last: Delivery | None = None
    doubted: list[Path] = field(default_factory=list)
    ever_doubted: set[Path] = field(default_factory=set)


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
        self._open: _Post | None = None
        self._empty: _Post | None = None  # a folder that opens with its first photo
        on_any(self._follow_catalogue, catalogue.changed, preferences.changed)
        shoot.updated.connect(self._doubt)

    @property
    def note(self) -> str:
        """For the bottom line."""
        if self._empty and self._empty.last and self._empty.last.folders:
            return f"Waiting for photos in {_name(self._empty.last.folders)}"
        if not (self._open and (last := self._open.last) and last.folders):
            return ""
        return f"Cannot reach {_name(last.away)}" if last.away else f"Watching {_name(last.folders)}"

    def _follow_catalogue(self) -> None:
        catalogue, is_on = (
            self._catalogue,
            self._preferences.now.watch_folders and not self._catalogue.opening,
        )
        self._open = self._post_for(self._open, catalogue.paths if is_on else [], self._add)
        self._empty = self._post_for(self._empty, catalogue.empty if is_on else [], self._open_empty)
        self.changed.emit()

    def _post_for(
        self, post: _Post | None, paths: list[Path], take: Callable[[list[Newcomer]], None]
    ) -> _Post | None:
        if not paths or (post and post.paths is paths):
            return post if paths else None
        entries = self._shoot.entries if paths is self._catalogue.paths else []
        post = _Post(paths, Receiver(paths, [entry.source for entry in entries]), take)
        _note_failures(post, entries)
        self._workers.loop.post(partial(self._look, post))
        return post

    def _doubt(self, entries: Sequence[Entry]) -> None:
        if self._open:
            _note_failures(self._open, entries)

    def _look(self, post: _Post) -> None:
        if post in (self._open, self._empty):
            work, post.doubted = partial(post.receiver.collect, post.doubted), []
            self._workers.run(Job(work, partial(self._take, post), partial(self._fail, post)))

    def _take(self, post: _Post, delivery: Delivery) -> None:
        if post not in (self._open, self._empty):
            return
        if delivery.folders:
            self._workers.loop.later(delivery.pause, partial(self._look, post))
        note, post.last = self.note, delivery
        if delivery.newcomers:
            post.take(delivery.newcomers)
        if self.note != note:
            self.changed.emit()

    def _fail(self, post: _Post, why: str) -> None:
        self._workers.loop.later(AFTER_A_FAULT, partial(self._look, post))
        if post in (self._open, self._empty):
            self.failed.emit(f"New photos may be missing: {why}")

    def _open_empty(self, newcomers: list[Newcomer]) -> None:
        if not all(newcomer.is_export for newcomer in newcomers):
            self._catalogue.open(self._catalogue.empty)

    def _add(self, newcomers: list[Newcomer]) -> None:
        shoot, merged = self._shoot, merge(self._shoot.entries, newcomers)
        added, successors = merged.added, merged.successors
        if successors:
            self._editor.history.forget(set(successors))
        if added or successors or merged.refreshed:
            shoot.take_in(added, successors, merged.refreshed)
        if merged.inherited:
            self._editor.edited.emit(merged.inherited)
        if added:
            self.announced.emit(f"Added {added[0].name if len(added) == 1 else photo_count(len(added))}.")
        shown = [entry for entry in (*successors.values(), *added) if entry in shoot.rows]
        if shown and self._preferences.now.show_arrivals and not self._view.now.tool:
            shoot.go_to(max(shown, key=shoot.rows.__getitem__))


def _note_failures(post: _Post, entries: Sequence[Entry]) -> None:
    paths = [entry.path for entry in entries if entry.failure and entry.path not in post.ever_doubted]
    post.doubted += paths
    post.ever_doubted.update(paths)


def _name(folders: list[Path]) -> str:
    return one_line(folders[0].name or str(folders[0])) if len(folders) == 1 else f"{len(folders)} folders"
