"""File access for workers. The decoders are imported here, on first use, so that the window opens first."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from app.state.entry import Details, Entry
from engine.edit import NEUTRAL, Edit
from engine.files.errors import PhotoError, reason
from engine.photo import Photo
from engine.saved.fingerprint import fingerprint_of
from engine.saved.lookup import SavedEditError, find_record, saved_edit
from engine.saved.places import sidecar_of

if TYPE_CHECKING:
    from engine.files.scan import Source


def read_details(source: Source) -> Details:
    from engine.files.facts import facts_of
    from engine.files.mark import mark_of
    from engine.files.tags import read_tags, with_sidecar

    fingerprint, tags = _fingerprint(source.path), read_tags(source.path)
    facts, mark = facts_of(with_sidecar(tags, source.path)), mark_of(tags)
    if source.twin:
        facts = replace(facts, rating=_rating_of_pair(facts.rating, source.twin))
    unedited = NEUTRAL if mark and mark.has_look else Edit()
    details = Details(fingerprint, facts, unedited, opening=unedited, inode=source.path.stat().st_ino)
    try:
        record = find_record(source.path, fingerprint)
    except SavedEditError as error:
        return replace(details, problem=str(error))
    if not record:
        return replace(details, foreign_sidecar=os.path.lexists(sidecar_of(source.path)))
    return replace(details, opening=record.edit, basis=record.basis, saved=record.saved)


def _rating_of_pair(in_file: int | None, twin: Path) -> int | None:
    """The JPEG may have been rated on its own, here or in the camera."""
    from engine.files.facts import read_facts

    with suppress(SavedEditError):
        if (saved := saved_edit(twin)) and saved.rating is not None:
            return saved.rating
    return in_file or read_facts(twin).rating


def checked_edit(entry: Entry) -> Edit:
    """Of a worker's own copy of an entry. It raises rather than guess at an edit that cannot be read."""
    if not entry.details:
        entry.take_details(read_details(entry.source))
    assert entry.details
    if entry.details.problem and not entry.changes:
        raise SavedEditError(entry.details.problem)
    check_unchanged(entry.path, entry.details.fingerprint)
    return entry.edit


def read_pixels(source: Source, fingerprint: str) -> Photo:
    """As in an export, a pair's JPEG stands in for a RAW that cannot be decoded."""
    from engine.files.read import read_photo

    check_unchanged(source.path, fingerprint)
    try:
        return read_photo(source.path)
    except PhotoError:
        if not source.twin:
            raise
        return read_photo(source.twin)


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
