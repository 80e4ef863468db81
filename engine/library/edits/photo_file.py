"""All that an edit knows its photo by."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from engine.core.disk import open_file
from engine.files.identity.file_id import FileId, file_id
from engine.files.identity.picture import fingerprint, is_jpeg, orientation_of, picture_id
from engine.files.kinds import kind_of
from engine.files.metadata.tags import Tags, read_tags
from engine.library.edits.record import Identity
from engine.library.places import sidecar_of


@dataclass(frozen=True)
class PhotoFile:
    path: Path  # with links followed
    picture: str | None  # `None` where its tags cannot be told from its picture
    fingerprint: str
    is_jpeg: bool
    orientation: int
    file: FileId
    folder: FileId
    stamp: tuple[int, ...]

    @property
    def key(self) -> str:
        """The same for every copy of the photo."""
        return self.picture or self.fingerprint

    def identity(self, lineage: str = "", orientation: int | None = None) -> Identity:
        """Without a lineage, it starts one."""
        own = lineage or uuid4().hex
        return Identity(self.fingerprint, own, self.picture, *self.file, orientation or self.orientation)

    def is_untouched(self) -> bool:
        return _stamp_of(self.path.stat()) == self.stamp

    def shows_the_same_as(self, other: "PhotoFile") -> bool:
        return (self.key, self.orientation) == (other.key, other.orientation)


def identify(path: Path, tags: Tags | None = None) -> PhotoFile:
    """Raises `OSError`."""
    with open_file(path) as file:
        stamp = _stamp_of(os.fstat(file.fileno()))
        tags, place = tags or read_tags(path), _place_of(path)
        orientation = orientation_of(file, tags, is_raw=kind_of(path, file.read(64), tags) == "raw")
        content = picture_id(file), fingerprint(file), is_jpeg(file), orientation
        return PhotoFile(place, *content, file_id(place), file_id(place.parent), stamp)


def holds(path: Path, photo: PhotoFile) -> bool:
    """Whether the file there is this photo or a copy of it."""
    with suppress(OSError), open_file(path) as file:
        return (picture_id(file) or fingerprint(file)) == photo.key
    return False


def _stamp_of(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _place_of(path: Path) -> Path:
    """A link is its target, unless it has a sidecar that is more than the leftover of an earlier file."""
    if (real := os.path.realpath(path)) == str(path):
        return path
    with suppress(OSError):
        if path.is_symlink():
            is_own = sidecar_of(path).stat().st_mtime >= path.lstat().st_mtime
            if is_own or not sidecar_of(Path(real)).exists():
                return Path(os.path.realpath(path.parent), path.name)
    return Path(real)
