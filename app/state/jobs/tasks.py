"""Background work that the user asked for, and that quitting waits for."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from app.state.jobs.events import Event
from app.state.jobs.workers import Job, Workers

Result = TypeVar("Result")
Tell = Callable[[str, float], None]  # what is being done, and the share of the whole that is done


class Task:
    """One long job at a time, with progress and cancel."""

    def __init__(self, workers: Workers, name: str, if_stopped: str = "nothing of it is kept") -> None:
        self.name, self.if_stopped = name, if_stopped  # the name is as in "Stop learning"
        self.running = False
        self.note, self.share = "", 0.0
        self.changed: Event[[]] = Event()
        self._workers, self._cancel = workers, threading.Event()

    @property
    def cancelled(self) -> bool:
        return self._cancel.is_set()

    def start(
        self,
        work: Callable[[Tell, threading.Event], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], object],
    ) -> None:
        assert not self.running
        self.running, self._cancel = True, threading.Event()

        def tell(note: str, share: float) -> None:
            self._workers.loop.post(partial(self._advance, note, round(share, 2)))

        self._workers.run(Job(partial(work, tell, self._cancel), done, failed, polite=True), self._end)
        self.note, self.share = f"{self.name.capitalize()}…", 0.0
        self.changed.emit()

    def cancel(self) -> None:
        if self.running:
            self._cancel.set()
            self.changed.emit()

    def _advance(self, note: str, share: float) -> None:
        if (note, share) != (self.note, self.share):
            self.note, self.share = note, share
            self.changed.emit()

    def _end(self) -> None:
        self.running = False
        self.changed.emit()


class FileTasks:
    """Short jobs on files, and what there is to say about them."""

    def __init__(self, workers: Workers) -> None:
        self.pending = 0
        self.changed: Event[[]] = Event()
        self.announced: Event[[str]] = Event()
        self.warned: Event[[str]] = Event()  # an empty text takes the last warning back
        self._workers = workers

    def run(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        if not self.pending:
            self.warned.emit("")
        self.pending += 1
        self._workers.run(Job(work, done, self._fail), self._end)

    def _fail(self, why: str) -> None:
        self.announced.emit("")
        self.warned.emit(why)

    def _end(self) -> None:
        self.pending -= 1
        self.changed.emit()
