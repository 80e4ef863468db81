"""What tells a new photo from one that a watch has met, whatever their names and times."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from engine.files.containers.reader import Reader
from engine.files.containers.segments import jpeg_picture
from engine.files.mark import mark_of, source_id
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


def identify(path: Path, subfolder: Path) -> Identity:
    """Raises `OSError`."""
    tags = read_tags(path)
    made_from = mark.source if (mark := mark_of(tags)) else None
    source = source_id(path)  # first, because it refuses a pipe
    return Identity(path, subfolder / path.name, content_of(path), source, capture_time(tags), made_from)


def content_of(path: Path) -> str:
    """Every byte counts, since a copy can fill in a gap between samples, but not a JPEG's tags."""
    with path.open("rb") as file:
        reader = Reader(file)
        if reader.container() == "jpeg" and (picture := jpeg_picture(reader)):
            return hashlib.sha256(picture).hexdigest()[:32]
        file.seek(0)
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
