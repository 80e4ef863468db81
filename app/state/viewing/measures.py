"""The current photo's histogram, stops and automatic choices, and the inside view's pictures."""

from __future__ import annotations

import time
from functools import partial
from typing import TYPE_CHECKING

from app.state.jobs.events import Event, on_any
from app.state.jobs.workers import Job, Jobs, Lane, Workers
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments
from app.state.viewing.pictures import Overview, render_overview
from app.state.viewing.view import View
from engine.adjust.edit import Edit

if TYPE_CHECKING:
    from engine.develop.inside import Inside

# Seconds. An overview takes time from the photo, so it waits for a moving slider to pause, but not for ever.
PAUSE, LONGEST_WAIT = 0.04, 0.5


class Measures:
    def __init__(self, workers: Workers, shoot: Shoot, view: View, developments: Developments) -> None:
        self.overview: Overview | None = None
        self.inside: Inside | None = None
        self.changed: Event[[]] = Event()
        self.measured: Event[[Entry, Overview]] = Event()
        self._shoot, self._view, self._developments = shoot, view, developments
        self._inside_of: Edit | None = None
        self._paused_on: Edit | None = None
        self._due = 0.0
        self._lane = Lane(workers, self._jobs, width=2)
        shoot.moved.connect(self._follow)
        on_any(self._lane.wake, shoot.updated, view.changed, developments.ready)

    def _follow(self) -> None:
        self.overview = self.inside = self._inside_of = None
        self._lane.wake()
        self.changed.emit()

    def _jobs(self) -> Jobs:
        entry, development = self._shoot.current, self._developments.current
        if not entry or entry.failure or not development:
            return
        look, fail = entry.look, partial(self._shoot.fail, entry)
        if not self.overview or self.overview.edit != look:
            if self.overview and look != self._paused_on and time.monotonic() < self._due:
                yield Job(partial(time.sleep, PAUSE), partial(self._note_pause, look), fail, "overview")
            work = partial(render_overview, development, look)
            yield Job(work, partial(self._take, entry), fail, "overview")
        if self._view.now.page == "inside" and self._inside_of != look:
            take = partial(self._take_inside, entry, look)
            yield Job(partial(development.inside, look), take, fail, "inside")

    def _note_pause(self, look: Edit, _slept: None) -> None:
        self._paused_on = look

    def _take(self, entry: Entry, overview: Overview) -> None:
        if entry is self._shoot.current:
            self.overview, self._due = overview, time.monotonic() + LONGEST_WAIT
        entry.reading = overview.reading  # which moves with the style, and when a pin is lifted
        self.measured.emit(entry, overview)
        self.changed.emit()

    def _take_inside(self, entry: Entry, look: Edit, inside: Inside) -> None:
        if entry is self._shoot.current:
            self.inside, self._inside_of = inside, look
            self.changed.emit()
