"""File access for workers. The decoders are imported here, on first use, so that the window opens first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from app.state.entry import Details
from engine.edit import Edit
from engine.files.errors import PhotoError, reason
from engine.photo import Photo
from engine.saved.fingerprint import fingerprint_of
from engine.saved.lookup import SavedEditError, find_record

if TYPE_CHECKING:
    from engine.files.scan import Scan, Source


def scan(paths: Sequence[Path]) -> Scan:
    from engine.files.scan import find_photos

    found = find_photos(paths)
    # A card keeps its photos in DCIM/100CANON, while a shoot's subfolders hold other things.
    return found if found.photos else find_photos(paths, recursive=True)


def read_details(source: Source) -> Details:
    from engine.files.facts import read_facts
    from engine.files.scan import starting_edit

    fingerprint, facts = _fingerprint(source.path), read_facts(source.path)
    if source.twin and not facts.rating:
        facts = replace(facts, rating=read_facts(source.twin).rating)
    try:
        if record := find_record(source.path, fingerprint):
            return Details(fingerprint, facts, Edit(), record.edit, record.basis, record.saved)
        unedited = starting_edit(source.path)
    except SavedEditError as error:
        return Details(fingerprint, facts, problem=str(error))
    return Details(fingerprint, facts, unedited, unedited)


def read_pixels(source: Source, fingerprint: str) -> Photo:
    """As in an export, a pair's JPEG stands in for a RAW that cannot be decoded."""
    from engine.files.read import read_photo

    try:
        photo = read_photo(source.path)
    except PhotoError:
        if not source.twin:
            raise
        photo = read_photo(source.twin)
    check_unchanged(source.path, fingerprint)
    return photo


def read_thumbnail(path: Path, long_edge: int) -> np.ndarray:
    from engine.files.preview import read_preview

    return np.ascontiguousarray(read_preview(path, long_edge))


def check_unchanged(path: Path, fingerprint: str) -> None:
    if _fingerprint(path) != fingerprint:
        raise PhotoError("the file has changed since it was opened; reload the folder with F5")


def _fingerprint(path: Path) -> str:
    try:
        return fingerprint_of(path)
    except FileNotFoundError as error:
        raise PhotoError("the file is no longer there") from error
    except OSError as error:
        raise PhotoError(f"the file cannot be read: {reason(error)}") from error
