"""What tells a new photo from one that a watch has met, whatever their names and times."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from engine.files.containers import Reader, jpeg_picture
from engine.files.identity.layouts import picture_spans
from engine.files.mark import is_known_by_picture, mark_of, source_id, whole_file_id
from engine.files.metadata.facts import capture_time
from engine.files.metadata.tags import read_tags


@dataclass(frozen=True)
class Identity:
    path: Path
    place: Path  # below the watched folder, which may be mounted elsewhere next time
    content: str
    source: str  # as an export's mark gives it
    taken: datetime | None
    made_from: str | None  # the source in its own mark, if it is an export

    @property
    def key(self) -> tuple[str, bytes]:
        return self.content, bytes(self.place)


def identities_of(path: Path, subfolder: Path) -> list[Identity]:
    """By its picture, and then, where that differs, by the whole file as 0.3 knew it. Raises `OSError`."""
    tags = read_tags(path)
    made_from = mark.source if (mark := mark_of(tags)) else None
    source = source_id(path)  # first, because it refuses a pipe
    photo = Identity(path, subfolder / path.name, content_of(path), source, capture_time(tags), made_from)
    if not is_known_by_picture(path):
        return [photo]
    return [photo, replace(photo, content=content_of(path, whole=True), source=whole_file_id(path))]


def content_of(path: Path, *, whole: bool = False) -> str:
    """Every byte of the picture counts, since a copy can fill in a gap between samples.

    `whole` counts the tags too, unless they are a JPEG's.
    """
    with path.open("rb") as opened:
        file, digest = Reader(opened), hashlib.sha256()
        if file.container() == "jpeg" and (picture := jpeg_picture(file)):
            digest.update(picture)
        elif not whole and is_known_by_picture(path) and (spans := picture_spans(file)):
            for span in spans:
                digest.update(file.read(*span))
        else:
            opened.seek(0)
            digest = hashlib.file_digest(opened, "sha256")
        return digest.hexdigest()[:32]
