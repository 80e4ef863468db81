"""Keeps windows, commands and threads from saving one photo's edit at the same time."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from engine.library.places import edits_folder

PATIENCE = 5.0  # seconds

_thread = threading.local()


@contextmanager
def edits_locked(patience: float = PATIENCE) -> Iterator[None]:
    """Raises `TimeoutError`. Around many saves, it spares each of them a lock of its own."""
    if getattr(_thread, "has_lock", False):
        yield
        return
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(edits_folder() / "edits.lock").acquire(patience, 0.005))
        except Timeout:
            raise
        except OSError:  # a data folder that cannot be written has no lock, and must stop no sidecar
            pass
        _thread.has_lock = True
        held.callback(setattr, _thread, "has_lock", False)
        yield
