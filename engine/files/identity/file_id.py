"""Knowing a file or a folder under any name, for as long as it stays on its drive."""

import ctypes
import os
import stat
import struct
import sys
from pathlib import Path
from typing import NamedTuple

_statx = getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None
_WORKING_FOLDER, _NO_FOLLOW, _BIRTH = -100, 0x100, 0x800


class FileId(NamedTuple):
    """A new file often gets the number of one that has just been deleted, so a time is needed too."""

    inode: int
    born: int = 0  # nanoseconds since 1970; a file's last write, where the drive keeps no births


def file_id(path: Path) -> FileId:
    """Of a link itself, not of its target. Raises `OSError`."""
    status = path.lstat()
    born = status.st_ctime if sys.platform == "win32" else getattr(status, "st_birthtime", 0)
    written = 0 if stat.S_ISDIR(status.st_mode) else status.st_mtime_ns
    return FileId(status.st_ino, round(born * 1e9) or _linux_birth(path) or written)


def arrival_of(path: Path) -> int:
    """When it came onto its drive, or later. Other systems give a copy the birth of its original."""
    return _linux_birth(path) or path.lstat().st_ctime_ns


def _linux_birth(path: Path) -> int:
    """Python's `stat` does not ask for it."""
    answer = ctypes.create_string_buffer(256)
    if _statx:
        _statx(_WORKING_FOLDER, os.fsencode(path), _NO_FOLLOW, _BIRTH, answer)
    known, seconds, nanoseconds = struct.unpack_from("=I76xqI", answer)
    return seconds * 10**9 + nanoseconds if known & _BIRTH else 0
