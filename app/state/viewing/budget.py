"""A cache that holds to a number of bytes."""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from app.state.shoot.entry import Entry


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Value = TypeVar("Value", bound=Sized)


class BudgetCache(Generic[Value]):
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.held: dict[Entry, Value] = {}  # the longest unwanted first

    @property
    def nbytes(self) -> int:
        return sum(value.nbytes for value in self.held.values())

    def trim(self, wanted: Sequence[Entry]) -> None:
        """Drops the least wanted until the rest fit. The first that is wanted stays, whatever its size."""
        for entry in reversed(wanted):
            if entry in self.held:
                self.held[entry] = self.held.pop(entry)
        excess = self.nbytes - self.budget
        for entry in list(self.held):
            if excess <= 0 or entry in wanted[:1]:
                break
            excess -= self.held.pop(entry).nbytes
