"""What a photo opens with, in the window and in every command."""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.adjust.edit import NEUTRAL, REJECTED, Edit, Pin
from engine.files.kinds import RAW_SUFFIXES, suffix_of
from engine.files.mark import mark_of
from engine.files.metadata.facts import Facts, facts_of
from engine.files.metadata.tags import read_tags, with_sidecar
from engine.files.scan import Source
from engine.library.edits.lookup import find_record
from engine.library.edits.photo_file import PhotoFile, identify
from engine.library.edits.record import Basis, DoubtfulEditError, Record, SavedEditError
from engine.library.places import sidecar_of


@dataclass(frozen=True)
class Details:
    """What can be read about a photo without decoding it."""

    file: PhotoFile
    facts: Facts
    unedited: Edit = field(default_factory=Edit)  # neutral for an export, which already carries a look
    opening: Edit = field(default_factory=Edit)  # the saved edit, if there is one
    basis: Basis = field(default_factory=Basis)
    record: Record | None = None  # this file's own last save
    problem: SavedEditError | None = None  # why the saved edit could not be used
    foreign_sidecar: bool = False  # the sidecar of this name was saved for another picture
    is_doubted: bool = False  # it opens with an edit that may be another photo's


def read_details(source: Source, *, despite_doubt: bool = False) -> Details:
    """Raises `OSError`."""
    used = _read_file(source.path, despite_doubt)
    if source.twin:
        with suppress(OSError):
            return _of_pair(used, _read_file(source.twin, despite_doubt))
    return used


def starting_edit(source: Source, *, despite_doubt: bool = False) -> Edit:
    """Raises `SavedEditError`."""
    details = _of_either_half(source, despite_doubt)
    if details and details.problem:
        raise details.problem
    return details.opening if details else Edit()


def is_rejected(source: Source, *, despite_doubt: bool = False) -> bool:
    """A saved rating beats the file's. Where there is a problem, the export is left to report it."""
    details = _of_either_half(source, despite_doubt)
    if not details or details.problem:
        return False
    return (details.facts.rating if details.opening.rating is None else details.opening.rating) == REJECTED


def _of_either_half(source: Source, despite_doubt: bool) -> Details | None:
    """`None` where the photo itself cannot be read, which its reader reports better."""
    try:
        return read_details(source, despite_doubt=despite_doubt)
    except OSError:
        return _of_either_half(Source(source.twin), despite_doubt) if source.twin else None


def _of_pair(used: Details, other: Details) -> Details:
    """A pair has one edit: the RAW's, unless it has none, or the JPEG is in use and has a later one."""
    is_raw = suffix_of(used.file.path.name) in RAW_SUFFIXES
    is_later = used.record and other.record and other.record.saved > used.record.saved
    first, second = (other, used) if not used.record or (is_later and not is_raw) else (used, other)
    rating = second.opening.rating if first.opening.rating is None else first.opening.rating
    edit = used.opening if first.opening.looks_like(first.unedited) else first.opening
    if edit is other.opening and edit.pin:  # auto chose for the other half's pixels
        edit = replace(edit, pin=Pin(edit.pin.look))
    return replace(
        used,
        facts=replace(used.facts, rating=used.facts.rating or other.facts.rating),
        opening=replace(edit, rating=rating),
        problem=used.problem or (None if is_raw and used.record else other.problem),
    )


def _read_file(path: Path, despite_doubt: bool) -> Details:
    tags = read_tags(path)
    file, mark = identify(path, tags), mark_of(tags)
    unedited = NEUTRAL if mark and mark.has_look else Edit()
    details = Details(file, facts_of(with_sidecar(tags, path)), unedited, opening=unedited)
    try:
        record = find_record(file)
    except SavedEditError as error:
        if despite_doubt and isinstance(error, DoubtfulEditError):
            return replace(details, opening=error.edit, is_doubted=True)
        return replace(details, problem=error.with_traceback(None))
    if not record:
        return replace(details, foreign_sidecar=os.path.lexists(sidecar_of(file.path)))
    return replace(details, opening=record.pinned_edit, basis=record.basis, record=record)
