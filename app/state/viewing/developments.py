"""Decodes and analyses the current photo, and its neighbours ahead of time."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from app.state.jobs.events import Event, on_any
from app.state.jobs.workers import Job, Jobs, Lane, Workers
from app.state.shoot import reading
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.budget import BudgetCache
from app.state.viewing.engine_loader import EngineLoader
from app.state.viewing.pictures import Picture, render_picture, request_for, shown_edit
from app.state.viewing.view import Showing, View

if TYPE_CHECKING:
    from engine.develop.developer import Developer
    from engine.develop.development import Development
    from engine.models.meter.reading import Reading

BUDGET = 1 << 30


@dataclass
class Opened:
    development: Development
    picture: Picture  # the last one, so that moving to the photo waits for nothing

    @property
    def nbytes(self) -> int:
        return self.development.nbytes + self.picture.pixels.nbytes


class Developments:
    def __init__(self, workers: Workers, shoot: Shoot, view: View, loader: EngineLoader) -> None:
        self.cache: BudgetCache[Opened] = BudgetCache(BUDGET)
        self.ready: Event[[]] = Event()
        self._shoot, self._view, self._loader = shoot, view, loader
        self._tried: set[Entry] = set()  # since the last move: what did not fit is not read again and again
        self._lane = Lane(workers, self._jobs, width=2)
        shoot.replaced.connect(self._forget)
        shoot.moved.connect(self._follow)
        on_any(self._lane.wake, shoot.updated, shoot.relisted, loader.changed)

    @property
    def opened(self) -> Opened | None:
        return self.cache.held.get(self._shoot.current) if self._shoot.current else None

    @property
    def current(self) -> Development | None:
        return self.opened.development if self.opened else None

    @property
    def idle(self) -> bool:
        return self._lane.idle

    def of(self, entry: Entry) -> Development | None:
        return self.cache.held[entry].development if entry in self.cache.held else None

    def trim(self) -> None:
        """A development grows as it is scaled and denoised."""
        self.cache.trim([self._shoot.current, *self._shoot.neighbours()] if self._shoot.current else [])

    def _forget(self) -> None:
        self.cache.held.clear()
        self._lane.write_off()

    def _follow(self) -> None:
        self._tried.clear()
        self.trim()
        self._lane.wake()

    def _jobs(self) -> Jobs:
        developer, current = self._loader.developer, self._shoot.current
        if not developer or not current:
            return
        wanted = [current]
        # Reading ahead takes one of the two places only, and only once the current photo is done.
        if (self.current or current.failure) and self._lane.idle:
            room = self.cache.budget // max(1, self.opened.nbytes if self.opened else 1) - 1
            ahead = [entry for entry in self._shoot.neighbours()[: max(0, room)] if entry not in self._tried]
            wanted = [entry for entry in ahead if self._is_missing(entry)][:1]
        for entry in filter(self._is_missing, wanted):
            work = partial(_develop, developer, replace(entry), self._view.now)
            keep, fail = partial(self._keep, entry), partial(self._shoot.fail, entry)
            yield Job(work, keep, fail, key=entry, polite=entry is not current)

    def _is_missing(self, entry: Entry) -> bool:
        return bool(entry.details) and not entry.failure and entry not in self.cache.held

    def _keep(self, entry: Entry, result: tuple[Opened, Reading]) -> None:
        opened, entry.reading = result
        self._tried.add(entry)
        if entry in self._shoot.rows:
            self.cache.held[entry] = opened
            self.trim()
            self.ready.emit()
            self._shoot.touch([entry])


def open_development(developer: Developer, entry: Entry, long_edge: int | None = None) -> Development:
    assert entry.details
    return developer.open(reading.read_pixels(entry.source, entry.details.file, long_edge))


def _develop(developer: Developer, entry: Entry, showing: Showing) -> tuple[Opened, Reading]:
    development = open_development(developer, entry)
    request = request_for(development, shown_edit(entry, showing), showing)
    picture = render_picture(development, request, draft=True)
    return Opened(development, picture), development.reading(entry.look)
