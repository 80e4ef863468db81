"""Lists the photos that were dropped, and then reads their dates, ratings and saved edits."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.state.editing.saver import Saver
from app.state.jobs.events import Event, on_any
from app.state.jobs.workers import Job, Jobs, Lane, Workers, result_or_error
from app.state.shoot import reading
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot

if TYPE_CHECKING:
    from engine.files.scan import Scan, Source
    from engine.library.edits.opening import Details

BATCH = 24  # photos to a job, so that thousands do not flood the interface thread


class Catalogue:
    def __init__(self, workers: Workers, shoot: Shoot, saver: Saver) -> None:
        self.paths: list[Path] = []
        self.opening: list[Path] | None = None
        self.empty: list[Path] = []  # what was asked for last, if it held no photos
        self.changed: Event[[]] = Event()
        self.opened: Event[[]] = Event()
        self.held_presets: Event[[list[Path]]] = Event()  # what was asked for has those, and no photos
        self.refused: Event[[str]] = Event()
        self._workers, self._shoot, self._saver = workers, shoot, saver
        self._unread: dict[Entry, None] = {}
        self._urgent = Lane(workers, self._urgent_jobs, width=2)
        self._rest = Lane(workers, self._other_jobs)
        on_any(self._wake, shoot.moved, shoot.scrolled, shoot.updated, saver.changed)

    @property
    def folder(self) -> Path:
        """The one that was dropped, or else the one that holds the first photo."""
        first = self._shoot.entries[0].source
        return first.path.parents[len(first.subfolder.parts)]

    def open(self, paths: Sequence[Path]) -> None:
        self.opening = asked = [path.absolute() for path in paths]
        self.empty = []
        take, refuse = partial(self._take_scan, asked), partial(self._refuse, asked)
        self._workers.run(Job(partial(self._scan, asked), take, refuse))
        self.changed.emit()

    def add_fusions(self, fusions: dict[Path, Path]) -> None:
        """Lists each new file whose first frame is still open, and shows the first of them."""
        shoot, added, sources = self._shoot, [], []
        listed = {entry.path for entry in shoot.entries}
        for entry in shoot.entries:
            sources.append(entry.source)
            if (path := fusions.get(entry.path)) and path not in listed:
                sources.append(replace(entry.source, path=path, twin=None))
                added.append(path)
                if entry.path in self.paths:  # so that a reload keeps it
                    self.paths.append(path)
        if added:
            shoot.correct(self._entries_for(sources, shoot.entries))
            if shown := next((entry for entry in shoot.shown if entry.path in added), None):
                shoot.go_to(shown)
            self._wake()

    def _wake(self) -> None:
        self._urgent.wake()
        self._rest.wake()

    def _scan(self, asked: list[Path]) -> Scan:
        """For a worker."""
        from app.state.opening import listing

        if first_list := listing.list_by_name(asked):
            self._workers.loop.post(partial(self._take_first_list, asked, first_list))
        scan = listing.scan(asked)
        if not scan.photos and (folders := listing.with_presets(asked)):
            self._workers.loop.post(partial(self._take_presets, asked, folders))
        return scan

    def _take_presets(self, asked: list[Path], folders: list[Path]) -> None:
        if asked is self.opening:
            self.opening = None
            self.changed.emit()
        self.held_presets.emit(folders)

    def _take_first_list(self, asked: list[Path], sources: list[Source]) -> None:
        if asked is self.opening:
            self._list(asked, sources)

    def _take_scan(self, asked: list[Path], scan: Scan) -> None:
        if asked is not self.opening:
            return
        unreadable = [f"{path.name or path} cannot be read: {why}" for path, why in scan.unreadable]
        problems = "; ".join(unreadable[:3])
        if not scan.photos:
            self.empty = [] if problems else asked
            self._refuse(asked, problems or f"there are no photos in {asked[0].name or asked[0]}")
            return
        self.opening = None
        if asked is self.paths:
            self._shoot.correct(self._entries_for(scan.photos, self._shoot.entries))
            self._sort_once_read()
            self._wake()
        else:
            self._list(asked, scan.photos)
        self.changed.emit()
        if problems:
            self.refused.emit(problems)

    def _list(self, asked: list[Path], sources: list[Source]) -> None:
        current = self._shoot.current if asked == self.paths else None  # a reload keeps its place
        entries = self._entries_for(sources, self._saver.unsaved)
        self.paths = asked
        self._urgent.write_off()
        self._rest.write_off()
        self._shoot.replace(entries)
        if again := next((entry for entry in entries if current and entry.path == current.path), None):
            self._shoot.go_to(again)
        self.opened.emit()

    def _entries_for(self, sources: list[Source], known: Iterable[Entry]) -> list[Entry]:
        by_path = {entry.path: entry for entry in known}
        entries = [by_path.get(source.path) or Entry(source) for source in sources]
        for entry, source in zip(entries, sources, strict=True):
            entry.source = source
        self._unread = dict.fromkeys(entry for entry in entries if not entry.details)
        return entries

    def _sort_once_read(self) -> None:
        if not self._unread:
            self._shoot.sort_by_capture_time()

    def _refuse(self, asked: list[Path], why: str) -> None:
        if asked is self.opening:
            self.opening = None
            self.changed.emit()
            self.refused.emit(why)

    def _urgent_jobs(self) -> Jobs:
        shoot = self._shoot
        for entry in chain([shoot.current], shoot.neighbours(), shoot.on_screen):
            if entry and not entry.details and not entry.failure:
                yield self._job([entry])

    def _other_jobs(self) -> Jobs:
        if self._unread and not self._saver.is_busy:  # side by side, each would take twice as long
            yield self._job(list(islice(self._unread, BATCH)))

    def _job(self, entries: list[Entry]) -> Job[Any]:
        work = partial(_read_all, [replace(entry) for entry in entries])
        return Job(work, partial(self._take, entries), self.refused.emit, key=entries[0])

    def _take(self, entries: list[Entry], results: list[Details | str]) -> None:
        was_reading = bool(self._unread)
        for entry, result in zip(entries, results, strict=True):
            self._unread.pop(entry, None)
            if entry.details:
                continue
            if isinstance(result, str):
                entry.failure = result
            else:
                entry.take_details(result)
        if was_reading:
            self._sort_once_read()
        self._shoot.touch(entries)


def _read_all(entries: list[Entry]) -> list[Details | str]:
    return [result_or_error(partial(reading.details_of, entry)) for entry in entries]
