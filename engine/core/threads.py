"""Sharing work among the processor's cores."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_NICER = 5


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(work: Callable[[Item], object], items: Sequence[Item]) -> None:
    """Each call has threads of its own, so a preview never queues behind an export."""
    waiting = iter(items)

    def drain() -> None:
        for item in waiting:
            work(item)

    helpers = min(core_count(), len(items)) - 1
    with ThreadPoolExecutor(max(helpers, 1), "spread") as pool:
        helping = [pool.submit(drain) for _ in range(helpers)]
        drain()
    for helper in helping:
        helper.result()


def serially(work: Callable[[Item], object], items: Sequence[Item]) -> None:
    for item in items:
        work(item)


def politely(work: Callable[[], Result]) -> Result:
    """Gives way to the rest of the program, with the threads that it starts. Only Linux ranks threads so."""
    if sys.platform != "linux":
        return work()

    def lowered() -> Result:
        thread = threading.get_native_id()
        os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + _NICER)
        return work()

    with ThreadPoolExecutor(1, "polite") as pool:  # a thread cannot take its rank back
        return pool.submit(lowered).result()


def spans(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]
