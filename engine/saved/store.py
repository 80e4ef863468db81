"""Saves an edit, without ever destroying one that it has not seen."""

import errno
import uuid
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock

from engine.edit import Edit
from engine.saved.disk import write_atomically
from engine.saved.fingerprint import fingerprint_of
from engine.saved.lookup import find_record, record_at
from engine.saved.places import SUFFIX, copy_of, edits_folder, sidecar_of
from engine.saved.record import Basis, Record, SavedEditError, encode_record

_NO_ROOM_FOR_A_SIDECAR = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENAMETOOLONG)
_LOCK_SECONDS = 5


class ConflictError(Exception):
    """Another window has saved this photo's edit since it was read."""


def save_edit(
    photo: Path,
    fingerprint: str,
    edit: Edit,
    basis: Basis,
    *,
    seen: datetime | None,
    inode: int = 0,
    insist: bool = False,
) -> Record:
    """`fingerprint`, `inode` and `seen`, the time of the last save, are as they were when the edit was read.

    Raises `OSError`, `ConflictError` or `SavedEditError`. With `insist`, it replaces a newer edit, and
    moves aside one that it cannot read.
    """
    copy = copy_of(photo, fingerprint)
    copy.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(edits_folder() / f"{fingerprint[:2]}.lock", timeout=_LOCK_SECONDS):
        in_reach, current = _is_in_reach(photo, fingerprint), None
        try:
            current = find_record(photo, fingerprint) if in_reach else _unless_outdated(record_at(copy), seen)
        except SavedEditError:
            if not insist:
                raise
            _make_room(copy, fingerprint)
        if current and current.saved != seen and not insist:
            raise ConflictError("another window has saved a newer edit")
        # Always later than what it replaces, even if that came from a clock that runs fast.
        last, now = current.saved if current else seen, datetime.now(UTC)
        saved = max(now, last + timedelta(microseconds=1)) if last else now
        record = Record(edit, basis, fingerprint, photo.stat().st_ino if in_reach else inode, saved)
        if in_reach and _write_sidecar(photo, record):
            with suppress(OSError):  # the edit is safe; its copy only serves to follow a move
                write_atomically(copy, encode_record(replace(record, photo=photo.resolve())))
        else:
            replaces = current.replaces if current and not current.has_sidecar else last
            record = replace(record, photo=photo.resolve(), has_sidecar=False, replaces=replaces)
            write_atomically(copy, encode_record(record))
    return record


def _is_in_reach(photo: Path, fingerprint: str) -> bool:
    """Its card may have been pulled out, or swapped for another."""
    with suppress(OSError):
        return fingerprint_of(photo) == fingerprint
    return False


def _unless_outdated(copy: Record | None, seen: datetime | None) -> Record | None:
    """A sidecar that was last saved on another computer is newer than its copy here."""
    return None if copy and seen and copy.saved < seen else copy


def _write_sidecar(photo: Path, record: Record) -> bool:
    try:
        _make_room(sidecar_of(photo), record.fingerprint)
        write_atomically(sidecar_of(photo), encode_record(record))
    except OSError as error:
        if error.errno in _NO_ROOM_FOR_A_SIDECAR:
            return False
        raise
    return True


def _make_room(path: Path, fingerprint: str) -> None:
    """Moves aside another photo's edit, or one that cannot be read."""
    with suppress(SavedEditError):
        if not (earlier := record_at(path)) or earlier.fingerprint == fingerprint:
            return
    path.rename(path.with_suffix(f".kept-{uuid.uuid4().hex[:8]}{SUFFIX}"))
