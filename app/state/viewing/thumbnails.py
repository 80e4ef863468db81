"""Thumbnails of the photos on screen: embedded previews first, then renders of those with edits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from typing import TYPE_CHECKING, Any

import numpy as np

from app.state.jobs.events import Event, on_any
from app.state.jobs.workers import Job, Lane, Workers
from app.state.shoot import reading
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.budget import BudgetCache
from app.state.viewing.developments import Developments, open_development
from app.state.viewing.engine_loader import EngineLoader
from app.state.viewing.pictures import SMALL_EDGE, Overview, render_overview
from engine.adjust.edit import Edit

if TYPE_CHECKING:
    from engine.develop.developer import Developer
    from engine.develop.development import Development

BUDGET = 192 << 20


@dataclass(frozen=True, eq=False)
class Thumbnail:
    pixels: np.ndarray  # sRGB
    edit: Edit | None = None  # None for the file's own preview
    serial: int = field(default_factory=count().__next__)

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes


class Thumbnails:
    def __init__(
        self, workers: Workers, shoot: Shoot, loader: EngineLoader, developments: Developments
    ) -> None:
        self.cache: BudgetCache[Thumbnail] = BudgetCache(BUDGET)
        self.changed: Event[[Entry]] = Event()
        self.measured: Event[[Entry, Overview]] = Event()
        self._shoot, self._loader, self._developments = shoot, loader, developments
        self._previewed: set[Entry] = set()  # since the last scroll: what did not fit is not read again
        self._without_preview: set[Entry] = set()
        self._unpinned: dict[Entry, None] = {}  # edited out of sight, so that auto has yet to choose
        self._previews = Lane(workers, self._preview_jobs, width=2)
        self._renders = Lane(workers, self._render_jobs)
        shoot.replaced.connect(self._forget)
        shoot.updated.connect(self._note_unpinned)
        on_any(self._previewed.clear, shoot.scrolled, shoot.moved)
        on_any(self._wake, shoot.scrolled, shoot.moved, shoot.updated, loader.changed)

    def of(self, entry: Entry) -> Thumbnail | None:
        return self.cache.held.get(entry)

    def take_overview(self, entry: Entry, overview: Overview) -> None:
        self._keep(entry, Thumbnail(overview.pixels, overview.edit))

    def _wanted(self) -> list[Entry]:
        return [self._shoot.current, *self._shoot.on_screen] if self._shoot.current else []

    def _forget(self) -> None:
        self.cache.held.clear()
        self._without_preview.clear()
        self._unpinned.clear()
        self._previews.write_off()
        self._renders.write_off()

    def _note_unpinned(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            if (
                entry.changes.keys() - {"rating"}
                and entry.basis.meter is None
                and entry.details
                and not entry.failure
            ):
                self._unpinned[entry] = None
            else:
                self._unpinned.pop(entry, None)

    def _wake(self) -> None:
        self._previews.wake()
        self._renders.wake()

    def _preview_jobs(self) -> Iterator[Job[Any]]:
        current = self._shoot.current
        awaited = current and not current.failure and not self._developments.current
        for entry in self._wanted():
            if awaited and not self._previews.idle:  # one core is left to that photo
                return
            if not (self.of(entry) or entry in self._previewed or entry in self._without_preview):
                work = partial(reading.read_thumbnail, entry.path, SMALL_EDGE)
                yield Job(
                    work,
                    partial(self._take_preview, entry),
                    partial(self._miss_preview, entry),
                    entry,
                    polite=True,
                )

    def _take_preview(self, entry: Entry, pixels: np.ndarray) -> None:
        self._previewed.add(entry)
        if not self.of(entry):
            self._keep(entry, Thumbnail(pixels))
        self._renders.wake()

    def _miss_preview(self, entry: Entry, _why: str) -> None:
        self._without_preview.add(entry)  # decoding it in full gives a picture, or the true reason
        self._renders.wake()

    def _render_jobs(self) -> Iterator[Job[Any]]:
        developer = self._loader.developer
        if not developer or not (self._developments.current or self._developments.idle):
            return
        for entry in chain(self._shoot.on_screen, self._unpinned):
            if (
                entry.details
                and not entry.failure
                and entry is not self._shoot.current
                and (self._is_stale(entry) or entry in self._unpinned)
            ):
                work = partial(_render, developer, self._developments.of(entry), replace(entry))
                yield Job(
                    work,
                    partial(self._take_render, entry),
                    partial(self._shoot.fail, entry),
                    entry,
                    polite=True,
                )

    def _is_stale(self, entry: Entry) -> bool:
        if thumbnail := self.of(entry):
            return thumbnail.edit != entry.look if thumbnail.edit else entry.edited
        return entry in self._without_preview

    def _take_render(self, entry: Entry, overview: Overview) -> None:
        self._without_preview.discard(entry)
        if overview.edit == entry.look:
            self._unpinned.pop(entry, None)
        if entry is not self._shoot.current or not self.of(entry):
            self.measured.emit(entry, overview)

    def _keep(self, entry: Entry, thumbnail: Thumbnail) -> None:
        grows = entry not in self.cache.held or self.cache.held[entry].nbytes < thumbnail.nbytes
        self.cache.held[entry] = thumbnail
        if grows:
            self.cache.trim(self._wanted())
        self.changed.emit(entry)


def _render(developer: Developer, development: Development | None, entry: Entry) -> Overview:
    return render_overview(development or open_development(developer, entry), entry.look)
