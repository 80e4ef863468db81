"""How many photos a batch works on at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from engine.core.threads import core_count

_MOST_WORKERS = 8
_BYTES_PER_WORKER = 1 << 28
_LEAST_BYTES = 1 << 30


def worker_count() -> int:
    """One more than the cores, so that they stay busy while a worker waits for the disk."""
    return min(core_count() + 1, _MOST_WORKERS)


def memory_for(workers: int) -> int:
    return min(max(_LEAST_BYTES, workers * _BYTES_PER_WORKER), psutil.virtual_memory().available // 2)


class MemoryBudget:
    """Admits work in the order that it asks. What is larger than the whole budget runs alone."""

    def __init__(self, total: int) -> None:
        self._total, self._used = total, 0
        self._turn, self._freed = threading.Lock(), threading.Condition()

    @contextmanager
    def hold(self, size: int) -> Iterator[None]:
        with self._turn, self._freed:
            self._freed.wait_for(lambda: not self._used or self._used + size <= self._total)
            self._used += size
        try:
            yield
        finally:
            with self._freed:
                self._used -= size
                self._freed.notify_all()
