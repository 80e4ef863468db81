"""Noticing that another program wrote to a file while it was being read."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.core.errors import PhotoError


class ChangeDetector:
    """Remembers a file as it is now."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp = self._look()

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """What was read inside could be half of one picture and half of the next."""
        yield
        with suppress(OSError):  # one that was moved away has still been read whole
            if self._look() != self._stamp:
                raise PhotoError("the file changed while it was being read")

    def _look(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns
