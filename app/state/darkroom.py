"""The developer, which takes seconds to import and so is made on a worker."""

from __future__ import annotations

from typing import TYPE_CHECKING

from app.state.events import Event
from app.state.workers import Job, Workers
from engine.edit import STYLES

if TYPE_CHECKING:
    from engine.developer import Developer


class Darkroom:
    def __init__(self, workers: Workers, device: str) -> None:
        self.developer: Developer | None = None
        self.weights: dict[str, str] = {}  # the fingerprint of each style's
        self.failure = ""
        self.changed: Event[[]] = Event()
        self._workers, self._device = workers, device

    def start(self) -> None:
        self._workers.run(Job(self._make, self._made, self._failed))

    def _make(self) -> tuple[Developer, dict[str, str]]:
        from engine.developer import Developer

        developer = Developer(self._device)
        return developer, {style: developer.weights_id(style) for style in STYLES}

    def _made(self, result: tuple[Developer, dict[str, str]]) -> None:
        self.developer, self.weights = result
        self.changed.emit()

    def _failed(self, why: str) -> None:
        self.failure = why
        self.changed.emit()
