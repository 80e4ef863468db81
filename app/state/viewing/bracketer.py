"""The bracket strip: how many frames, how far apart, and small pictures of them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from app.state.jobs.events import Event, on_any
from app.state.jobs.workers import Job, Jobs, Lane, Workers
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments
from app.state.viewing.pictures import render_small
from app.state.viewing.view import View
from engine.adjust.edit import Edit
from engine.fusion.stops import FURTHEST_STOP

if TYPE_CHECKING:
    from engine.develop.development import Development

COUNTS = (3, 5, 7, 9)
SPACINGS = (1 / 3, 1 / 2, 2 / 3, 1.0, 4 / 3, 1.5, 2.0, 3.0, 4.0)
Previews = dict[float, np.ndarray | None]  # sRGB; None for a stop that the photo cannot reach


class Bracketer:
    def __init__(self, workers: Workers, shoot: Shoot, view: View, developments: Developments) -> None:
        self.count, self.spacing = 3, 2.0
        self.previews: Previews = {}  # only ever of the current photo
        self.changed: Event[[]] = Event()
        self._shoot, self._view, self._developments = shoot, view, developments
        self._shown: tuple[Edit, tuple[float, ...]] | None = None
        self._lane = Lane(workers, self._jobs)
        shoot.moved.connect(self._follow)
        on_any(self._lane.wake, shoot.updated, view.changed, developments.ready)

    @property
    def spacings(self) -> list[float]:
        return [spacing for spacing in SPACINGS if spacing * (self.count // 2) <= FURTHEST_STOP]

    @property
    def stops(self) -> tuple[float, ...]:
        return tuple(self.spacing * (place - self.count // 2) for place in range(self.count))

    def choose(self, count: int, spacing: float) -> None:
        """More frames close up, to stay within reach."""
        self.count = count
        self.spacing = min(spacing, self.spacings[-1])
        self._lane.wake()
        self.changed.emit()

    def _follow(self) -> None:
        self.previews, self._shown = {}, None
        self._lane.wake()
        self.changed.emit()

    def _jobs(self) -> Jobs:
        entry, development = self._shoot.current, self._developments.current
        if not self._view.now.shows_bracket or not entry or entry.failure or not development:
            return
        if (wanted := (entry.look, self.stops)) != self._shown:
            take = partial(self._take, entry, wanted)
            yield Job(partial(_render, development, *wanted), take, partial(self._shoot.fail, entry))

    def _take(self, entry: Entry, shown: tuple[Edit, tuple[float, ...]], previews: Previews) -> None:
        if entry is self._shoot.current:
            self.previews, self._shown = previews, shown
            self.changed.emit()


def _render(development: Development, edit: Edit, stops: tuple[float, ...]) -> Previews:
    from engine.fusion.bracket import Bracket, OutOfReachError

    bracket = Bracket(development, edit)
    previews: Previews = dict.fromkeys(stops)
    for stop in stops:
        with suppress(OutOfReachError):  # the strip says so
            previews[stop] = render_small(development, replace(edit, denoise=0.0), bracket.t_at(stop))
    return previews
