"""File access for workers. The decoders are imported here, on first use, so that the window opens first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from app.state.shoot.entry import Entry
from engine.adjust.edit import Edit
from engine.core.errors import PhotoError, reason
from engine.core.photo import Photo

if TYPE_CHECKING:
    from engine.files.scan import Source
    from engine.library.edits.opening import Details
    from engine.library.edits.photo_file import PhotoFile


def read_details(source: Source) -> Details:
    from engine.library.edits import opening

    with _as_photo_error():
        return opening.read_details(source)


def details_of(entry: Entry) -> Details:
    """Of a worker's own copy of an entry, which takes them if it has none yet."""
    if not (details := entry.details):
        entry.take_details(details := read_details(entry.source))
    return details


def checked_edit(entry: Entry) -> Edit:
    """Of a worker's own copy of an entry. It raises rather than guess at an edit that cannot be read."""
    details = details_of(entry)
    if details.problem and entry.changes.keys() <= {"rating"}:
        raise details.problem
    check_unchanged(entry.path, details.file)
    return entry.edit


def read_pixels(source: Source, file: PhotoFile, long_edge: int | None = None) -> Photo:
    """With `long_edge`, it may be reduced to about that."""
    from engine.files.read import from_either_half, read_either_half, read_reduced

    check_unchanged(source.path, file)
    if long_edge:
        return from_either_half(source, lambda path: read_reduced(path, long_edge))[0]
    return read_either_half(source)


def read_thumbnail(path: Path, long_edge: int) -> np.ndarray:
    from engine.files.read import read_preview

    return np.ascontiguousarray(read_preview(path, long_edge))


def check_unchanged(path: Path, file: PhotoFile) -> None:
    from engine.library.edits.photo_file import identify

    with _as_photo_error():
        if not identify(path).shows_the_same_as(file):
            raise PhotoError("the file has changed since it was opened; reload the folder with F5")


@contextmanager
def _as_photo_error() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise PhotoError("the file is no longer there") from error
    except OSError as error:
        raise PhotoError(f"the file cannot be read: {reason(error)}") from error
