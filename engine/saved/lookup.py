"""Finds the edit that was saved for a photo."""

import errno
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from engine.edit import Edit
from engine.saved.fingerprint import fingerprint_of
from engine.saved.places import SUFFIX, copy_of, sidecar_of
from engine.saved.record import Record, SavedEditError, read_record

__all__ = ["SavedEditError", "find_record", "record_at", "saved_edit"]


def saved_edit(path: Path) -> Edit | None:
    """Raises `SavedEditError` for a saved edit that is damaged, unreadable or from a newer release."""
    try:
        record = find_record(path, fingerprint_of(path))
    except OSError:
        return None  # The photo itself cannot be read, which its reader reports better.
    return record.edit if record else None


def find_record(photo: Path, fingerprint: str) -> Record | None:
    copy_path = copy_of(photo, fingerprint)
    try:
        sidecar = record_at(sidecar_of(photo))
    except SavedEditError:
        # In a read-only folder it cannot be moved aside, so an edit that was saved in spite of it stands.
        with suppress(OSError):
            copy = record_at(copy_path)
            if copy and not copy.has_sidecar and copy.saved.timestamp() > sidecar_of(photo).stat().st_mtime:
                return copy
        raise
    if sidecar and sidecar.fingerprint == fingerprint:
        # The card may have been locked since the sidecar was written.
        later = [copy for copy in _readable(copy_path.parent.glob("*" + SUFFIX)) if not copy.has_sidecar]
        return _newest(
            [sidecar, *(c for c in later if c.photo == photo.resolve() or c.replaces == sidecar.saved)]
        )
    if copy := record_at(copy_path):
        sidecar_was_deleted = copy.has_sidecar and not sidecar
        return None if sidecar_was_deleted else copy
    strays = [*_readable(copy_path.parent.glob("*" + SUFFIX)), *_orphans(photo.parent)]
    return _newest(stray for stray in strays if stray.fingerprint == fingerprint and _passes_to(photo, stray))


def record_at(path: Path) -> Record | None:
    try:
        return read_record(path)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
            return None
        raise SavedEditError(f"its saved edit, {path.name}, cannot be read: {error.strerror}") from error


def _passes_to(photo: Path, stray: Record) -> bool:
    """Whether this is the edited photo under a new name, and not a duplicate with a life of its own."""
    if stray.photo and not stray.has_sidecar and stray.photo.parent != photo.resolve().parent:
        return True
    with suppress(OSError):
        if stray.photo and fingerprint_of(stray.photo) == stray.fingerprint:
            return False
    status = photo.stat()
    return status.st_ino == stray.inode or status.st_ctime > stray.saved.timestamp()


def _orphans(folder: Path) -> list[Record]:
    """Sidecars whose photo has gone from beside them."""
    try:
        return _orphans_when(folder.resolve(), folder.stat().st_mtime_ns)
    except PermissionError:
        return []


@lru_cache(maxsize=16)
def _orphans_when(folder: Path, _modified: int) -> list[Record]:
    names = set(os.listdir(folder))  # noqa: PTH208 (a Path for each of thousands of names is slow)
    records = _readable(
        folder / name for name in names if name.endswith(SUFFIX) and name.removesuffix(SUFFIX) not in names
    )
    return [replace(record, photo=None) for record in records]  # a path in a stranger's file is never opened


def _readable(paths: Iterable[Path]) -> list[Record]:
    records = []
    for path in paths:
        with suppress(OSError, SavedEditError):
            records.append(read_record(path))
    return records


def _newest(records: Iterable[Record]) -> Record | None:
    return max(records, key=lambda record: record.saved, default=None)
