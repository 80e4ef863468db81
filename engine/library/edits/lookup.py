"""Finds the edit that was saved for a photo, by the rules in docs/contributing/formats.md."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from engine.adjust.edit import Edit
from engine.adjust.reorienting import reoriented
from engine.library.edits.evidence import (
    Evidence,
    has_stayed,
    is_elsewhere,
    is_this_file,
    left_no_sidecar,
    may_have_moved_here,
)
from engine.library.edits.locking import edits_locked
from engine.library.edits.photo_file import PhotoFile
from engine.library.edits.record import Basis, Place, Record

TICK = timedelta(microseconds=1)


def find_record(photo: PhotoFile) -> Record | None:
    """Raises `SavedEditError`. It notes where the photo is now, so that its next move is a single step."""
    found = Evidence(photo)
    found.refuse_to_guess(note := note_from(found))
    if _is_news(note, found):
        with suppress(OSError), edits_locked(patience=0.1):
            found.notes.write(note := note_from(Evidence(photo)))  # again, since a save may have come between
    return as_shown(note, photo)


def as_shown(note: Record, photo: PhotoFile) -> Record | None:
    """With its turn and crop fitted to the way in which the photo lies now."""
    edit = reoriented(note.edit, note.photo.orientation or photo.orientation, photo.orientation)
    return None if note.is_unedited else replace(note, edit=edit, photo=photo.identity(note.photo.lineage))


def note_from(found: Evidence) -> Record:
    """Which edit the photo has, or that it has none, and where it is."""
    photo, sidecar, known, now = found.photo, found.sidecar, _last_known(found), datetime.now(UTC)
    chosen = sidecar if sidecar and (not known or _sidecar_wins(sidecar, known, found)) else known
    is_unedited = not chosen or chosen.is_unedited
    chosen = chosen or Record(Edit(), Basis(), now, photo.identity())
    if known and _was_dropped(known, found):
        chosen, is_unedited = replace(known, edit=Edit(), saved=known.saved + TICK), True
    lineage = (known or chosen).photo.lineage
    relatives = (one for one in found.others if one.photo.lineage == lineage)
    is_copy = not found.own and any(is_elsewhere(one, photo) for one in relatives)
    # Only the note knows how a photo lay when its 0.3 sidecar was first seen.
    noted = known.photo.orientation if known and known.saved == chosen.saved else None
    identity = photo.identity("" if is_copy else lineage, chosen.photo.orientation or noted)
    beside, only_copy = sidecar.saved if sidecar else None, chosen.is_only_copy and not is_copy
    place = Place(photo.path, now, photo.folder, beside, only_copy, is_unedited)
    return replace(chosen, photo=identity, place=place)


def _last_known(found: Evidence) -> Record | None:
    """The latest of the edits that this photo has had, under any name."""
    photo, sidecar, start = found.photo, found.sidecar, found.own or found.here
    latest = {one.photo.lineage: one for one in sorted(filter(None, (*found.others, start)), key=_recency)}
    free = [one for one in latest.values() if one is start or may_have_moved_here(one, photo)]
    if not found.own and (of_this_file := [one for one in free if is_this_file(one, photo)]):
        return max(of_this_file, key=_recency)
    if start:
        heir = latest[start.photo.lineage]
        return heir if heir in free else None if is_elsewhere(heir, photo) else start
    if sidecar:
        kin = [one for one in free if sidecar.saved in (one.saved, one.sidecar_saved)]
        kin = kin or [one for one in free if one.photo.lineage == sidecar.photo.lineage]
        return max(kin, key=_recency, default=None)

    def likelihood(one: Record) -> tuple[bool, bool, datetime]:
        return bool(one.place and one.place.path.name == photo.path.name), not one.is_unedited, one.saved

    return max(free, key=likelihood, default=None)


def _sidecar_wins(sidecar: Record, known: Record, found: Evidence) -> bool:
    if sidecar.saved == known.saved:
        return True
    if any(note and note.sidecar_saved == sidecar.saved for note in (found.here, known)):
        return False  # it was left here by an earlier state of this photo, or by a copy
    if has_stayed(known, found.photo) and not known.is_only_copy:
        return True  # it was put here since: from a backup, another computer or a copy
    owner = found.notes.of_file(sidecar.photo.file) if found.own else None
    if owner and owner.photo.lineage != known.photo.lineage:
        return False
    return known.is_unedited or sidecar.saved > known.saved


def _was_dropped(known: Record, found: Evidence) -> bool:
    """Whether its sidecar was deleted from beside it. In doubt, the edit is kept."""
    had_sidecar = known.sidecar_saved and not known.is_only_copy and not known.is_unedited
    if not had_sidecar or found.beside or found.bad_sidecar:
        return False
    is_orphaned = any(not one.place and one.saved == known.sidecar_saved for one in found.others)
    return not is_orphaned and (has_stayed(known, found.photo) or left_no_sidecar(known, found.photo))


def _is_news(note: Record, found: Evidence) -> bool:
    old = found.here
    if not (old and old.place and note.place):
        return bool(found.own or found.others or not note.is_unedited)
    return old != found.own or old != replace(note, place=replace(note.place, noted=old.place.noted))


def _recency(record: Record) -> tuple[datetime, bool, datetime]:
    return record.saved, bool(record.place), record.place.noted if record.place else record.saved
