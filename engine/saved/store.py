"""Saves an edit, without ever destroying one that it has not seen."""

import errno
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

from engine.edit import Edit
from engine.files.tags import Tags
from engine.saved.disk import set_aside, write_atomically
from engine.saved.evidence import Evidence
from engine.saved.lookup import TICK, as_shown, note_from
from engine.saved.notes import Notes
from engine.saved.photo_file import PhotoFile, identify
from engine.saved.places import sidecar_of
from engine.saved.record import Basis, Place, Record, encode_record

_NO_ROOM_FOR_A_SIDECAR = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENAMETOOLONG)


class ConflictError(Exception):
    """Another window has saved this photo's edit since it was read."""


def save_edit(
    photo: PhotoFile, edit: Edit, basis: Basis, *, seen: Record | None, insist: bool = False
) -> Record:
    """`photo` and `seen`, its last saved edit, are as they were when the edit was read.

    Raises `OSError`, `ConflictError` or `SavedEditError`. With `insist`, it replaces a newer edit, and
    sets aside one that it cannot read.
    """
    with (notes := Notes(photo)).locked():
        in_reach = _as_it_is_now(photo)
        if found := Evidence(in_reach) if in_reach else None:
            photo, notes = found.photo, found.notes
        last = note_from(found) if found else _last_save(photo, notes, seen)
        if last and not insist:
            if found:
                found.refuse_to_guess(last)
            if (current := as_shown(last, photo)) and current.edit not in (edit, seen and seen.edit):
                raise ConflictError("another window has saved a newer edit")
        # Always later than what it replaces, even if that came from a clock that runs fast.
        now = datetime.now(UTC)
        saved, lineage = (max(now, last.saved + TICK), last.lineage) if last else (now, uuid4().hex)
        record = Record(
            edit, basis, saved, photo.fingerprint, photo.file, lineage, photo.picture, photo.orientation
        )
        has_sidecar = bool(found and last and _write_sidecar(record, last, found))
        beside = saved if has_sidecar else last.sidecar_saved if last else None
        record = replace(
            record, place=Place(photo.path, photo.folder, now, beside, only_copy=not has_sidecar)
        )
        try:
            if found and found.bad_note:
                set_aside(notes.path)
            notes.write(record)
        except OSError:
            if not has_sidecar:  # otherwise the edit is safe, and its note only serves to follow a move
                raise
    return record


def _as_it_is_now(photo: PhotoFile) -> PhotoFile | None:
    """It may have been retagged, and its card pulled out or swapped. It keeps the turn that was on show."""
    with suppress(OSError):
        if (now := identify(photo.path, Tags())).key == photo.key:
            return replace(now, orientation=photo.orientation)
    return None


def _last_save(photo: PhotoFile, notes: Notes, seen: Record | None) -> Record | None:
    """A sidecar that was last saved on another computer is newer than its note here."""
    records = filter(None, (seen, notes.of_file(photo.file) or notes.at_this_path()))
    return max(records, key=lambda record: record.saved, default=None)


def _write_sidecar(record: Record, last: Record, found: Evidence) -> bool:
    """Sets aside another photo's edit, and one that cannot be read."""
    path, old = sidecar_of(found.photo.path), found.sidecar
    is_superseded = old and (old.saved == last.saved or old.lineage == last.lineage)
    try:
        if (found.beside or found.bad_sidecar) and not is_superseded:
            set_aside(path)
        write_atomically(path, encode_record(record))
    except OSError as error:
        if error.errno in _NO_ROOM_FOR_A_SIDECAR:
            return False
        raise
    return True
