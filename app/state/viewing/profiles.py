"""Which colour profile the display is taken to have."""

from functools import partial
from pathlib import Path

from app.state.jobs.events import Event
from app.state.jobs.workers import Job, Workers
from app.state.shoot.preferences import Preferences
from app.state.viewing.display import Display, display_for, standard_profile, system_profile
from app.state.viewing.view import View
from engine.library.preferences import SYSTEM_PROFILE

STANDARD_PROFILES = ("srgb", "p3", "adobe")
_LARGEST_FILE = 1 << 26


class Profiles:
    def __init__(self, workers: Workers, view: View, preferences: Preferences) -> None:
        self.in_use = "srgb"  # SYSTEM_PROFILE, one of STANDARD_PROFILES, or a file
        self.changed: Event[[]] = Event()
        self.refused: Event[[str]] = Event()
        self._workers, self._view, self._preferences = workers, view, preferences
        self._asked = ""
        preferences.loaded.connect(self._use_remembered)

    def _use_remembered(self) -> None:
        if not self._asked:
            self.choose(self._preferences.now.display_profile)

    def choose(self, name: str) -> None:
        self._asked = name
        self._workers.run(Job(partial(_load, name), partial(self._use, name), partial(self._refuse, name)))

    def _use(self, name: str, display: Display) -> None:
        if name == self._asked:
            self.in_use = name
            self._view.set(display=display)
            if name != self._preferences.now.display_profile:
                self._preferences.set(display_profile=name)
            self.changed.emit()

    def _refuse(self, name: str, why: str) -> None:
        self.refused.emit(f"The display profile {Path(name).name} cannot be used: {why}")
        self.changed.emit()


def _load(name: str) -> Display:
    if name == SYSTEM_PROFILE:
        return display_for(system_profile())
    if name in STANDARD_PROFILES:
        return display_for(standard_profile(name))
    with Path(name).open("rb") as file:
        return display_for(file.read(_LARGEST_FILE))
