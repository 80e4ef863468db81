"""Tells listeners that something has changed."""

from collections.abc import Callable
from typing import Generic, ParamSpec

Arguments = ParamSpec("Arguments")


class Event(Generic[Arguments]):
    def __init__(self) -> None:
        self._listeners: list[Callable[Arguments, object]] = []

    def connect(self, listener: Callable[Arguments, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[Arguments, object]) -> None:
        self._listeners = [other for other in self._listeners if other != listener]

    def emit(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        for listener in self._listeners:
            listener(*args, **kwargs)


def on_any(listener: Callable[[], object], *events: Event[...]) -> None:
    """For a listener that reads the state for itself, whatever the event carries."""
    for event in events:
        event.connect(lambda *_: listener())
