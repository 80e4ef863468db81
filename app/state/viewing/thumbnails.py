"""Thumbnails: the files' own previews at once, and then the edits, as the machine is idle."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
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
from app.state.viewing.pictures import SMALL_EDGE, Overview, render_overview, render_small
from engine.adjust.edit import Edit

if TYPE_CHECKING:
    from engine.develop.developer import Developer
    from engine.develop.development import Development

BUDGET = 192 << 20
CALM = 0.3  # seconds without a change to the current photo, before the machine counts as idle
SCREENS_AHEAD = 2  # and as many behind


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
        self,
        workers: Workers,
        shoot: Shoot,
        loader: EngineLoader,
        developments: Developments,
        is_at_work: Callable[[], bool],
    ) -> None:
        self.cache: BudgetCache[Thumbnail] = BudgetCache(BUDGET)
        self.changed: Event[[Entry]] = Event()
        self.measured: Event[[Entry, Overview]] = Event()
        self._shoot, self._loader, self._developments = shoot, loader, developments
        self._is_at_work, self._calm_at = is_at_work, 0.0
        self._previewed: set[Entry] = set()  # since the last scroll: what did not fit is not read again
        self._drafted: set[Entry] = set()  # likewise
        self._without_preview: set[Entry] = set()
        self._unpinned: dict[Entry, None] = {}  # edited out of sight, so that auto has yet to choose
        self._previews = Lane(workers, self._preview_jobs, width=2)
        self._renders = Lane(workers, self._render_jobs)
        shoot.replaced.connect(self._forget)
        shoot.updated.connect(self._note_unpinned)
        shoot.updated.connect(lambda entries: self._stir() if shoot.current in entries else None)
        shoot.moved.connect(self._stir)
        on_any(self._previewed.clear, shoot.scrolled, shoot.moved)
        on_any(self._drafted.clear, shoot.scrolled, shoot.moved)
        on_any(self._wake, shoot.scrolled, shoot.moved, shoot.updated, loader.changed)

    def of(self, entry: Entry) -> Thumbnail | None:
        return self.cache.held.get(entry)

    def take_overview(self, entry: Entry, overview: Overview) -> None:
        self._keep(entry, Thumbnail(overview.pixels, overview.edit))

    def _wanted(self) -> list[Entry]:
        return [self._shoot.current, *self._shoot.on_screen] if self._shoot.current else []

    def _nearby(self) -> list[Entry]:
        shoot = self._shoot
        if not (rows := [shoot.rows[entry] for entry in shoot.on_screen if entry in shoot.rows]):
            return []
        first, end, reach = min(rows), max(rows) + 1, SCREENS_AHEAD * len(rows)
        return shoot.shown[end : end + reach] + shoot.shown[max(first - reach, 0) : first][::-1]

    def _stir(self) -> None:
        self._calm_at = time.monotonic() + CALM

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
                and (entry.basis.meter is None or entry.basis.style != entry.edit.style)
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
        self._without_preview.add(entry)  # decoding it gives a picture, or the true reason
        self._renders.wake()

    def _render_jobs(self) -> Iterator[Job[Any]]:
        developer = self._loader.developer
        if not developer or not (self._developments.current or self._developments.idle):
            return
        is_idle = time.monotonic() >= self._calm_at and self._previews.idle and not self._is_at_work()
        is_waiting = False
        for entry in chain(self._shoot.on_screen, self._unpinned, self._nearby()):
            if not entry.details or entry.failure or entry is self._shoot.current:
                continue
            photo, fail = (developer, self._developments.of(entry)), partial(self._shoot.fail, entry)
            if entry in self._unpinned:  # from the whole photo, since a reduced one can read differently
                work = partial(_render, *photo, replace(entry))
                yield Job(work, partial(self._take_render, entry), fail, entry, polite=True)
            elif self._is_stale(entry):
                is_waiting = True
                if is_idle:
                    draft = partial(_draft, *photo, replace(entry))
                    yield Job(draft, partial(self._take_draft, entry), fail, entry, polite=True)
        if is_waiting:
            yield Job(partial(time.sleep, CALM / 2), lambda _: None, lambda _: None)

    def _is_stale(self, entry: Entry) -> bool:
        if thumbnail := self.of(entry):
            return thumbnail.edit != entry.look
        return entry not in self._drafted and (
            entry in self._without_preview or entry not in self._shoot.on_screen
        )

    def _take_draft(self, entry: Entry, thumbnail: Thumbnail) -> None:
        self._drafted.add(entry)
        if entry is not self._shoot.current or not self.of(entry):
            self._keep(entry, thumbnail)

    def _take_render(self, entry: Entry, overview: Overview) -> None:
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


def _draft(developer: Developer, development: Development | None, entry: Entry) -> Thumbnail:
    left, top, right, bottom = (look := entry.look).crop
    long_edge = round(SMALL_EDGE / min(right - left, bottom - top))
    development = development or open_development(developer, entry, long_edge)
    # A reduced photo has lost the pixels that these two work on.
    return Thumbnail(render_small(development, replace(look, denoise=0.0, sharpen=0.0)), look)
