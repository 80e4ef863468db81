"""Saves an edit, without ever destroying one that it has not seen."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime

from engine.adjust.edit import Edit
from engine.core.disk import Draft, set_aside
from engine.files.metadata.tags import Tags
from engine.library.edits.evidence import Evidence
from engine.library.edits.locking import edits_locked
from engine.library.edits.lookup import TICK, as_shown, note_from
from engine.library.edits.notes import Notes
from engine.library.edits.photo_file import PhotoFile, identify
from engine.library.edits.record import Basis, Place, Record, encode_record
from engine.library.places import sidecar_of

_NO_ROOM_FOR_A_SIDECAR = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENAMETOOLONG)


class ConflictError(Exception):
    """Another window has saved this photo's edit since it was read."""


def save_edit(
    photo: PhotoFile, edit: Edit, basis: Basis, *, seen: Record | None, insist: bool = False
) -> Record:
    with edits_locked():
        return Save(photo, edit, basis, seen=seen, insist=insist).finish()


class Save:
    """Begin and finish it within `edits_locked`. Both raise `OSError`."""

    def __init__(
        self, photo: PhotoFile, edit: Edit, basis: Basis, *, seen: Record | None, insist: bool
    ) -> None:
        """`photo` and `seen`, its last saved edit, are as they were when the edit was read.

        Raises `ConflictError` or `SavedEditError`. With `insist`, it replaces a newer edit, and sets aside
        one that it cannot read.
        """
        edit, in_reach = replace(edit, pin=None), _as_it_is_now(photo)
        found = Evidence(in_reach) if in_reach else None
        photo, self._notes = (found.photo, found.notes) if found else (photo, Notes(photo))
        last = note_from(found) if found else _last_save(photo, self._notes, seen)
        if last and not insist:
            if found:
                found.refuse_to_guess(last)
            if (current := as_shown(last, photo)) and current.edit not in (edit, seen and seen.edit):
                raise ConflictError("another window has saved a newer edit")
        # Always later than what it replaces, even if that came from a clock that runs fast.
        now = datetime.now(UTC)
        saved, lineage = (max(now, last.saved + TICK), last.photo.lineage) if last else (now, "")
        self._record = Record(edit, basis, saved, photo.identity(lineage))
        beside = last.sidecar_saved if last else None
        self._place = Place(photo.path, now, photo.folder, beside, only_copy=True)
        self._has_bad_note = bool(found and found.bad_note)
        self._sidecar: Draft | None = None
        if found and last:
            with _unless_locked():
                _make_room(last, found)
                self._sidecar = Draft(sidecar_of(photo.path), encode_record(self._record))

    def finish(self) -> Record:
        place = self._place
        if self._sidecar:
            with _unless_locked():
                self._sidecar.commit()
                place = replace(place, sidecar=self._record.saved, only_copy=False)
        note = replace(self._record, place=place)
        try:
            if self._has_bad_note and self._notes.path.exists():
                set_aside(self._notes.path)
            self._notes.write(note)
        except OSError:
            if place.only_copy:  # otherwise the edit is safe, and its note only serves to follow a move
                raise
        return note


def _as_it_is_now(photo: PhotoFile) -> PhotoFile | None:
    """It may have been retagged, and its card pulled out or swapped. It keeps the turn that was on show."""
    with suppress(OSError):
        if photo.is_untouched():
            return photo
        if (now := identify(photo.path, Tags())).key == photo.key:
            return replace(now, orientation=photo.orientation)
    return None


def _last_save(photo: PhotoFile, notes: Notes, seen: Record | None) -> Record | None:
    """A sidecar that was last saved on another computer is newer than its note here."""
    records = filter(None, (seen, notes.of_file(photo.file) or notes.at_this_path()))
    return max(records, key=lambda record: record.saved, default=None)


def _make_room(last: Record, found: Evidence) -> None:
    """Sets aside another photo's edit, and one that cannot be read."""
    old = found.sidecar
    is_superseded = old and (old.saved == last.saved or old.photo.lineage == last.photo.lineage)
    if (found.beside or found.bad_sidecar) and not is_superseded:
        set_aside(sidecar_of(found.photo.path))


@contextmanager
def _unless_locked() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM_FOR_A_SIDECAR:
            raise
