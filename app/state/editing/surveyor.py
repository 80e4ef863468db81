"""Looks at each of some photos in the background, for a change that depends on their pixels."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

from app.state.jobs.events import Event
from app.state.jobs.tasks import Task, Tell
from app.state.jobs.workers import Workers, result_or_error
from app.state.shoot import reading
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments, open_development
from app.state.viewing.engine_loader import EngineLoader
from engine.adjust.edit import Edit

if TYPE_CHECKING:
    from engine.develop.development import Development

Result = TypeVar("Result")
Look = Callable[[Edit, Callable[[], "Development"]], Result]  # the photo is opened only if it asks


class Surveyor:
    def __init__(
        self, workers: Workers, shoot: Shoot, loader: EngineLoader, developments: Developments
    ) -> None:
        self.task = Task(workers, "analysing")
        self.refused: Event[[str]] = Event()
        self._shoot, self._loader, self._developments = shoot, loader, developments
        shoot.replaced.connect(self.task.cancel)

    @property
    def can_start(self) -> bool:
        return bool(self._loader.developer and self._shoot.current) and not self.task.running

    def start(
        self, states: Mapping[Entry, Entry], look: Look[Result], done: Callable[[dict[Entry, Result]], object]
    ) -> None:
        """`states` holds each entry as it is to be looked at. One that fails is told of, and left out."""
        developer = self._loader.developer
        assert developer
        waiting = [(entry, replace(state), self._developments.of(entry)) for entry, state in states.items()]

        def look_at(state: Entry, development: Development | None) -> Result:
            opened = cache(lambda: development or open_development(developer, state))
            return look(reading.checked_edit(state), opened)

        def work(tell: Tell, cancel: threading.Event) -> dict[Entry, Result | str]:
            results: dict[Entry, Result | str] = {}
            while waiting and not cancel.is_set():
                tell(f"Analysing {len(results) + 1:,} of {len(states):,}", len(results) / len(states))
                entry, state, development = waiting.pop(0)  # so that its pixels can go
                results[entry] = result_or_error(partial(look_at, state, development))
            return results

        self.task.start(work, partial(self._finish, done), self.refused.emit)

    def _finish(
        self, done: Callable[[dict[Entry, Result]], object], results: dict[Entry, Result | str]
    ) -> None:
        if self.task.cancelled:
            return
        still_open = set(self._shoot.entries)
        done(
            {entry: one for entry, one in results.items() if entry in still_open and not isinstance(one, str)}
        )
        if failed := [f"{entry.name}: {why}" for entry, why in results.items() if isinstance(why, str)]:
            self.refused.emit(failed[0] + f"; {len(failed) - 1:,} more failed too" * (len(failed) > 1))
