"""The developer, which is slow to import and so is made on a worker."""

from __future__ import annotations

import threading
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from app.state.jobs.events import Event
from app.state.jobs.workers import Job, Jobs, Lane, Workers
from engine.adjust.edit import STYLES
from engine.core.errors import DeviceError
from engine.library.styles import StyleError, style_names

if TYPE_CHECKING:
    from engine.develop.developer import Developer

Loaded = tuple["Developer", dict[str, str], list[str]]


class EngineLoader:
    def __init__(self, workers: Workers, device: str) -> None:
        self.developer: Developer | None = None
        self.weights: dict[str, str] = {}  # the fingerprint of each style that is there and sound
        self.style_files: list[str] = []  # the names of the user's styles, sound or not
        self.failure = ""
        self.changed: Event[[]] = Event()
        self.restyled: Event[[set[str]]] = Event()  # told the styles that now have other weights
        self.fell_back: Event[[str]] = Event()  # told, once, why the GPU was given up
        self._workers, self._device = workers, device
        self._last_weights: dict[str, str] = {}  # also of the styles that have gone
        self._is_stale, self._has_started = False, threading.Event()
        self._lane = Lane(workers, self._jobs)

    def start(self) -> None:
        self._workers.run(Job(self._make, self._started, self._failed), self._has_started.set)

    def wait(self) -> Developer:
        """For a worker."""
        self._has_started.wait()
        if not self.developer:
            raise DeviceError(self.failure)
        return self.developer

    def refresh_styles(self) -> None:
        """After a style has been learnt, installed or removed. `changed` follows."""
        self._is_stale = True
        self._lane.wake()

    def _jobs(self) -> Jobs:
        if self.developer and self._is_stale:
            self._is_stale = False
            yield Job(partial(_with_styles, self.developer), self._made, self._failed)

    def _make(self) -> Loaded:
        from engine.develop.developer import Developer

        return _with_styles(Developer(self._device))

    def _started(self, result: Loaded) -> None:
        self._made(result)
        self._lane.wake()
        result[0].device.fallback.add_done_callback(
            lambda said: self._workers.loop.post(partial(self.fell_back.emit, said.result()))
        )
        # A fault is reported by the first photo that meets it.
        self._workers.run(Job(result[0].warm_up, lambda _: None, lambda _: None, polite=True))

    def _made(self, result: Loaded) -> None:
        self.developer, self.weights, self.style_files = result
        others = {name for name, now in self.weights.items() if self._last_weights.get(name, now) != now}
        self._last_weights |= self.weights
        if others:
            self.restyled.emit(others)
        self.changed.emit()

    def _failed(self, why: str) -> None:
        self.failure = why
        self.changed.emit()


def _with_styles(developer: Developer) -> Loaded:
    weights, names = {}, style_names()
    for style in names:
        with suppress(StyleError):  # a damaged style fails the photos that use it, and not the window
            weights[style] = developer.weights_id(style)
    return developer, weights, [name for name in names if name not in STYLES]
