"""What a watch has done so far. It says each thing once, however often that is tried."""

import os
from collections.abc import Callable
from pathlib import Path

from engine.export.batch import Outcome
from engine.files.scan import Source
from engine.tools.watching.arrivals import Arrival


class WatchReport:
    def __init__(self, say: Callable[..., object]) -> None:
        self.rejected: set[Path] = set()
        self._say = say
        self._finished: list[Outcome] = []
        self._failing: dict[Path, tuple[Arrival, Outcome]] = {}
        self._unreadable: dict[Path, str] = {}

    @property
    def outcomes(self) -> list[Outcome]:
        """A failure that was put right does not count."""
        return self._finished + [outcome for _, outcome in self._failing.values()]

    def note(self, outcome: Outcome) -> None:
        for path in outcome.source.files:
            self._failing.pop(path, None)
        self._finished.append(outcome)
        if outcome.message:
            self._say(outcome.source.path, outcome.message)
        if outcome.status == "exported":
            self._say(f"wrote {outcome.output}")

    def note_failure(self, arrival: Arrival, why: str, *, until_changed: bool) -> None:
        failure = arrival, Outcome(arrival.source, "failed", message=why)
        if self._failing.get(arrival.source.path) != failure:
            self._failing[arrival.source.path] = failure
            self._say(arrival.source.path, f"{why}; it will be tried again{' if it changes' * until_changed}")

    def note_late_twin(self, source: Source) -> None:
        self._failing.pop(source.path, None)
        self._say(source.path, "left out, because the other half of its RAW+JPEG pair is already exported")

    def note_folders(self, unreadable: dict[Path, str]) -> None:
        for folder in sorted(unreadable.keys() - self._unreadable.keys()):
            self._say(folder, "the folder cannot be read", f"{unreadable[folder]}; waiting for it")
        for folder in sorted(self._unreadable.keys() - unreadable.keys()):
            if os.path.isdir(folder):  # noqa: PTH112 (never raises)
                self._say(folder, "the folder is back")
        self._unreadable = unreadable
