"""Slow work on other threads, with its results handed back to the interface thread."""

import queue
import threading
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from app.state.jobs.wording import describe_error
from engine.core.threads import politely

Result = TypeVar("Result")


class Loop(Protocol):
    """The interface thread's event loop."""

    def post(self, call: Callable[[], object]) -> None:
        """From any thread."""

    def later(self, seconds: float, call: Callable[[], object]) -> None: ...


@dataclass(frozen=True)
class Job(Generic[Result]):
    """Only `work` runs on a worker, and it changes no state, so nothing needs a lock."""

    work: Callable[[], Result]
    done: Callable[[Result], object]
    failed: Callable[[str], object]
    key: Hashable = None  # a lane runs one job for a key at a time
    polite: bool = False  # it gives way to the photo on the screen


Jobs = Iterator[Job[Any]]


class Workers:
    """Daemon threads, started as needed: one that hangs on a dead drive holds up nothing else."""

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.busy = 0
        self._threads = 0
        self._stopped = False
        self._queue: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()

    def run(self, job: Job[Any], then: Callable[[], None] = lambda: None) -> None:
        if self._stopped:
            return
        self.busy += 1
        if self.busy > self._threads:
            self._threads += 1
            threading.Thread(target=self._serve, name="flowlight worker", daemon=True).start()
        self._queue.put(partial(self._perform, job, then))

    def stop(self) -> None:
        self._stopped = True
        for _ in range(self._threads):
            self._queue.put(None)

    def _serve(self) -> None:
        while task := self._queue.get():
            task()
            del task  # or its pixels would stay in memory until the next one

    def _perform(self, job: Job[Any], then: Callable[[], None]) -> None:
        try:
            report = partial(job.done, politely(job.work) if job.polite else job.work())
        except Exception as error:
            report = partial(job.failed, describe_error(error))
        self.loop.post(partial(self._deliver, report, then))

    def _deliver(self, report: Callable[[], object], then: Callable[[], None]) -> None:
        self.busy -= 1
        if not self._stopped:
            try:
                report()
            finally:
                then()  # a fault in one listener must not stall a lane, least of all the saver's


def result_or_error(work: Callable[[], Result]) -> Result | str:
    """For one photo of many, which must not stop the rest."""
    try:
        return work()
    except Exception as error:
        return describe_error(error)


class Lane:
    """Runs a few jobs at a time. It has no queue to go stale: it asks what is wanted when it has room."""

    def __init__(self, workers: Workers, wanted: Callable[[], Jobs], width: int = 1) -> None:
        self._workers, self._wanted, self._width = workers, wanted, width
        self._running: set[Hashable] = set()
        self._written_off: set[Hashable] = set()

    @property
    def idle(self) -> bool:
        return not self._running

    def wake(self) -> None:
        jobs = (job for job in self._wanted() if job.key not in self._running | self._written_off)
        while len(self._running) < self._width and (job := next(jobs, None)):
            self._running.add(job.key)
            self._workers.run(job, partial(self._finished, job.key))

    def write_off(self) -> None:
        """Stops waiting for the jobs that are running, which may be stuck on a drive that has gone."""
        self._written_off |= self._running
        self._running = set()

    def _finished(self, key: Hashable) -> None:
        self._running.discard(key)
        self._written_off.discard(key)
        self.wake()


class LatestJob:
    """For checking what is being typed: one job runs at a time, and only the latest is answered."""

    def __init__(self, workers: Workers) -> None:
        self._job: Job[Any] | None = None
        self._lane = Lane(workers, self._jobs)

    def run(self, job: Job[Any] | None) -> None:
        self._job = job
        self._lane.wake()

    def _jobs(self) -> Jobs:
        if job := self._job:
            yield Job(job.work, partial(self._answer, job, job.done), partial(self._answer, job, job.failed))

    def _answer(self, job: Job[Any], report: Callable[[Any], object], result: object) -> None:
        if job is self._job:
            self._job = None
            report(result)
