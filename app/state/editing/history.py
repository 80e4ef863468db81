"""Undo and redo, across the whole shoot."""

from collections.abc import Hashable
from dataclasses import dataclass

from app.state.shoot.entry import Changes, Entry


@dataclass(frozen=True)
class Step:
    label: str
    before: dict[Entry, Changes]
    after: dict[Entry, Changes]


class History:
    def __init__(self) -> None:
        self.past: list[Step] = []
        self.future: list[Step] = []
        self._gesture: Hashable = None

    def record(self, step: Step, gesture: Hashable = None) -> None:
        """Steps of one gesture, such as a drag, become one."""
        if (
            gesture is not None
            and gesture == self._gesture
            and self.past[-1].after.keys() == step.after.keys()
        ):
            step = Step(step.label, self.past.pop().before, step.after)
        self.past.append(step)
        self.future.clear()
        self._gesture = gesture

    def undo(self) -> dict[Entry, Changes]:
        self._gesture = None
        self.future.append(self.past.pop())
        return self.future[-1].before

    def redo(self) -> dict[Entry, Changes]:
        self._gesture = None
        self.past.append(self.future.pop())
        return self.past[-1].after

    def forget(self, entries: set[Entry] | None = None) -> None:
        """Drops the steps that touch these photos, or all of them."""
        self._gesture = None
        for steps in (self.past, self.future):
            steps[:] = [step for step in steps if entries and entries.isdisjoint(step.after)]
