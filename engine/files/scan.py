"""From files and folders to the list of photos."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from engine.edit import Edit
from engine.files.kinds import PHOTO_SUFFIXES


@dataclass(frozen=True)
class Source:
    """One photo on disk."""

    path: Path
    subfolder: Path = Path()  # where it lies below the folder that was scanned
    twin: Path | None = None  # the other half of a RAW and JPEG pair


@dataclass(frozen=True)
class Scan:
    photos: list[Source]
    unreadable: list[tuple[Path, str]]  # folders that could not be listed, and why
    exports: list[Path]  # earlier exports that were passed over


def find_photos(
    paths: Iterable[Path], *, recursive: bool = False, prefer_jpeg: bool = False, output: Path | None = None
) -> Scan:
    photos = []
    for path in paths:
        found = (
            [p for p in sorted(path.iterdir()) if p.suffix.lower() in PHOTO_SUFFIXES]
            if path.is_dir()
            else [path]
        )
        photos += [Source(p) for p in found]
    return Scan(photos, [], [])


def starting_edit(path: Path) -> Edit:
    """The edit that a file opens with: neutral for an export that already carries a look."""
    return Edit()
