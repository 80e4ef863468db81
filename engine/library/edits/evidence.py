"""Everything on disk that may be a photo's edit, and what each record says of where the photo has been."""

import os
from contextlib import suppress
from datetime import datetime

from engine.files.identity.file_id import arrival_of, file_id
from engine.library.edits.notes import Notes
from engine.library.edits.orphans import orphans_of
from engine.library.edits.photo_file import PhotoFile, holds
from engine.library.edits.record import DoubtfulEditError, Record, SavedEditError, record_at
from engine.library.places import sidecar_of

_ONE_CHANGE_NS = 500_000  # a move stamps the file and its folder within this of each other


class Evidence:
    def __init__(self, photo: PhotoFile) -> None:
        self.photo, self.notes = photo, Notes(photo)
        self.beside: Record | None = None  # whichever picture it is for
        self.here: Record | None = None  # the last note made at this path
        self.bad_sidecar: SavedEditError | None = None
        self.bad_note: SavedEditError | None = None
        try:
            self.beside = record_at(sidecar_of(photo.path))
        except SavedEditError as error:
            self.bad_sidecar = error
        try:
            self.here = self.notes.at_this_path()
        except SavedEditError as error:
            self.bad_note = error
        self.own = self._own_note()
        self.others = [*orphans_of(photo), *([] if self.own else self.notes.of_this_picture())]
        self.sidecar = self.beside if self.beside and self._is_for_this_picture(self.beside) else None

    def refuse_to_guess(self, note: Record) -> None:
        """Raises where `note` was reached without something that may be the photo's real edit."""
        path = sidecar_of(self.photo.path)
        if self.bad_sidecar:
            # On a locked card it cannot be set aside, so an edit that was saved in spite of it stands.
            with suppress(OSError):
                if note.is_only_copy and nanoseconds(note.saved) > path.stat().st_mtime_ns:
                    return
            raise self.bad_sidecar
        if note.is_unedited and self.bad_note:
            raise self.bad_note
        # A JPEG's fingerprint leaves out its tags, so there a mismatch is another photo.
        is_in_doubt = not (self.sidecar or self.photo.is_jpeg)
        if note.is_unedited and is_in_doubt and self.beside and not self.beside.photo.picture:
            raise DoubtfulEditError(path.name, self.beside.pinned_edit)

    def _own_note(self) -> Record | None:
        """Hard links are one file, and yet as many photos as they have names."""
        own, here = self.notes.of_file(self.photo.file), self.here
        if own and is_elsewhere(own, self.photo):
            own = None
        is_same_line = own and here and own.photo.lineage == here.photo.lineage
        return here if here and here.photo.file == self.photo.file and not is_same_line else own

    def _is_for_this_picture(self, sidecar: Record) -> bool:
        """A note vouches for a sidecar that knows only the whole file."""
        photo, records = self.photo, filter(None, (self.own, self.here, *self.others))
        is_named = sidecar.photo.fingerprint == photo.fingerprint or sidecar.photo.picture == photo.key
        return is_named or any(record.saved == sidecar.saved for record in records)


def is_this_file(record: Record, photo: PhotoFile) -> bool:
    if record.photo.file.born:
        return record.photo.file == photo.file
    return record.photo.file.inode == photo.file.inode and photo.file.born <= nanoseconds(record.saved)


def is_elsewhere(record: Record, photo: PhotoFile) -> bool:
    """Whether its photo is still where it was last seen, so that this one is a copy or a hard link."""
    if not record.place or record.place.path == photo.path:
        return False
    if not is_this_file(record, photo):
        return holds(record.place.path, photo)
    with suppress(OSError):
        return photo.path.lstat().st_nlink > 1 and file_id(record.place.path) == photo.file
    return False


def may_have_moved_here(record: Record, photo: PhotoFile) -> bool:
    place = record.place
    if place and place.only_copy and place.path.parent != photo.path.parent:
        return True  # it was edited on a locked card, and this is the copy that was made of it
    # Only this computer's own note can show that a file was here before the edit, as a second copy.
    arrived = arrival_of(photo.path) if place else photo.path.lstat().st_ctime_ns
    is_newcomer = arrived > nanoseconds(record.saved)
    return (is_newcomer or is_this_file(record, photo)) and not is_elsewhere(record, photo)


def has_stayed(record: Record, photo: PhotoFile) -> bool:
    """Whether it has its old name in its old folder, which may itself have been renamed."""
    if not (place := record.place) or place.path.name != photo.path.name:
        return False
    if place.path == photo.path or place.folder:
        return place.path == photo.path or place.folder == photo.folder
    return os.name == "posix" and photo.path.lstat().st_ctime_ns <= nanoseconds(record.saved)


def left_no_sidecar(record: Record, photo: PhotoFile) -> bool:
    """Whether its leaving was the last change to its old folder, and no sidecar is there."""
    with suppress(OSError):
        if place := record.place:
            gap = place.path.parent.stat().st_mtime_ns - photo.path.lstat().st_ctime_ns
            return abs(gap) < _ONE_CHANGE_NS and not os.path.lexists(sidecar_of(place.path))
    return False


def nanoseconds(time: datetime) -> int:
    return round(time.timestamp() * 1e9)
