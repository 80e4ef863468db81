"""Opening and writing small files safely."""

import errno
import os
import stat
import uuid
from pathlib import Path
from typing import BinaryIO


def open_file(path: Path) -> BinaryIO:
    if not stat.S_ISREG(path.stat().st_mode):  # opening a pipe would wait for ever
        raise OSError(errno.EINVAL, "It is not a file")
    return path.open("rb")


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    file = partial.open("xb")
    try:
        with file:
            file.write(content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def set_aside(path: Path) -> Path:
    """Renames a file that must not be written over."""
    return path.rename(path.with_suffix(f".kept-{uuid.uuid4().hex[:8]}{path.suffix}"))
