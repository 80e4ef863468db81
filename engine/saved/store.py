"""Saves an edit, without ever destroying one that it has not seen."""

import errno
import os
import uuid
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock

from engine.edit import Edit
from engine.saved.fingerprint import fingerprint_of
from engine.saved.lookup import find_record, record_at
from engine.saved.places import SUFFIX, copy_of, edits_folder, sidecar_of
from engine.saved.record import Basis, Record, SavedEditError, encode_record

_NO_ROOM_FOR_A_SIDECAR = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENAMETOOLONG)
_LOCK_SECONDS = 5


class ConflictError(Exception):
    """Another window has saved this photo's edit since it was read."""


def save_edit(
    photo: Path, fingerprint: str, edit: Edit, basis: Basis, *, seen: datetime | None, insist: bool = False
) -> Record:
    """`fingerprint` and `seen`, the time of the last save, are as they were when the edit was read.

    Raises `OSError`, `ConflictError` or `SavedEditError`. With `insist`, it replaces a newer edit, and
    moves aside one that it cannot read.
    """
    copy = copy_of(photo, fingerprint)
    copy.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(edits_folder() / f"{fingerprint[:2]}.lock", timeout=_LOCK_SECONDS):
        still_there = fingerprint_of(photo) == fingerprint  # the card may have been swapped
        if insist:
            _keep_if_unreadable(sidecar_of(photo))
            _keep_if_unreadable(copy)
        current = find_record(photo, fingerprint) if still_there else None
        if current and current.saved != seen and not insist:
            raise ConflictError("another window has saved a newer edit")
        now = datetime.now(UTC)
        # Always later than what it replaces, even if that came from a clock that runs fast.
        saved = max(now, current.saved + timedelta(microseconds=1)) if current else now
        record = Record(edit, basis, fingerprint, photo.stat().st_ino, saved)
        if still_there and _write_sidecar(photo, record):
            with suppress(OSError):  # the edit is safe; its copy only serves to follow a move
                write_atomically(copy, encode_record(replace(record, photo=photo.resolve())))
        else:
            outdated = record_at(sidecar_of(photo))
            replaces = outdated.saved if outdated else None
            record = replace(record, photo=photo.resolve(), has_sidecar=False, replaces=replaces)
            write_atomically(copy, encode_record(record))
    return record


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    file = partial.open("xb")
    try:
        with file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _write_sidecar(photo: Path, record: Record) -> bool:
    sidecar = sidecar_of(photo)
    try:
        if (earlier := record_at(sidecar)) and earlier.fingerprint != record.fingerprint:
            _move_aside(sidecar)
        write_atomically(sidecar, encode_record(record))
    except OSError as error:
        if error.errno in _NO_ROOM_FOR_A_SIDECAR:
            return False
        raise
    return True


def _keep_if_unreadable(path: Path) -> None:
    try:
        record_at(path)
    except SavedEditError:
        _move_aside(path)


def _move_aside(path: Path) -> None:
    path.rename(path.with_suffix(f".kept-{uuid.uuid4().hex[:8]}{SUFFIX}"))
