"""The developer, which is slow to import and so is made on a worker."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from app.state.events import Event
from app.state.workers import Job, Workers

if TYPE_CHECKING:
    from engine.developer import Developer


class Darkroom:
    def __init__(self, workers: Workers, device: str) -> None:
        self.developer: Developer | None = None
        self.weights: dict[str, str] = {}  # the fingerprint of each style that is there and sound
        self.failure = ""
        self.changed: Event[[]] = Event()
        self._workers, self._device = workers, device

    def start(self) -> None:
        self._workers.run(Job(self._make, self._started, self._failed))

    def refresh_styles(self) -> None:
        """After a style has been learnt, installed or removed. `changed` follows."""
        if developer := self.developer:
            self._workers.run(Job(lambda: (developer, _fingerprints(developer)), self._made, self._failed))

    def _make(self) -> tuple[Developer, dict[str, str]]:
        from engine.developer import Developer

        developer = Developer(self._device)
        return developer, _fingerprints(developer)

    def _started(self, result: tuple[Developer, dict[str, str]]) -> None:
        self._made(result)
        self._workers.run(Job(result[0].warm_up, lambda _: None, self._failed, polite=True))

    def _made(self, result: tuple[Developer, dict[str, str]]) -> None:
        self.developer, self.weights = result
        self.changed.emit()

    def _failed(self, why: str) -> None:
        self.failure = why
        self.changed.emit()


def _fingerprints(developer: Developer) -> dict[str, str]:
    from engine.styles import StyleError, style_names

    weights = {}
    for style in style_names():
        with suppress(StyleError):  # a damaged style fails the photos that use it, and not the window
            weights[style] = developer.weights_id(style)
    return weights
