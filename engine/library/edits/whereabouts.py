"""What a record's file and place say of the photo that is in hand."""

import os
from contextlib import suppress
from datetime import datetime

from engine.files.identity.file_id import arrival_of, file_id
from engine.library.edits.photo_file import PhotoFile, holds
from engine.library.edits.record import Record
from engine.library.places import sidecar_of

_ONE_CHANGE_NS = 500_000  # a move stamps the file and its folder within this of each other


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
