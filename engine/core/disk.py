"""Opening and writing small files safely."""

import errno
import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def open_file(path: Path) -> BinaryIO:
    if not stat.S_ISREG(path.stat().st_mode):  # opening a pipe would wait for ever
        raise OSError(errno.EINVAL, "It is not a file")
    return path.open("rb")


class Draft:
    """A file's next content, under a hidden name. A disk flushes many drafts faster than one at a time."""

    def __init__(self, path: Path, content: bytes) -> None:
        self._path, self._partial = path, path.with_name(f".{uuid.uuid4().hex}.partial")
        self._file = self._partial.open("xb")
        with self._removed_on_failure():
            self._file.write(content)
            self._file.flush()

    def commit(self, *, durable: bool = True) -> None:
        with self._removed_on_failure():
            with self._file:
                if durable:
                    os.fsync(self._file.fileno())
            self._partial.replace(self._path)

    @contextmanager
    def _removed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            with suppress(OSError):
                self._file.close()
            self._partial.unlink(missing_ok=True)
            raise


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    Draft(path, content).commit(durable=durable)


def set_aside(path: Path) -> Path:
    """Renames a file that must not be written over."""
    return path.rename(path.with_suffix(f".kept-{uuid.uuid4().hex[:8]}{path.suffix}"))
