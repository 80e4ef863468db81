"""Everything on disk that may be a photo's edit."""

from contextlib import suppress

from engine.library.edits.notes import Notes
from engine.library.edits.orphans import orphans_of
from engine.library.edits.photo_file import PhotoFile
from engine.library.edits.record import DoubtfulEditError, Record, SavedEditError, record_at
from engine.library.edits.whereabouts import is_elsewhere, nanoseconds
from engine.library.places import sidecar_of


class Evidence:
    def __init__(self, photo: PhotoFile) -> None:
        self.photo, self.notes = photo, Notes(photo)
        self.beside: Record | None = None  # whichever picture it is for
        self.here: Record | None = None  # the last note made at this path
        self.bad_sidecar: SavedEditError | None = None
        self.bad_note: SavedEditError | None = None
        try:
            self.beside = record_at(sidecar_of(photo.path))
        except SavedEditError as error:
            self.bad_sidecar = error
        try:
            self.here = self.notes.at_this_path()
        except SavedEditError as error:
            self.bad_note = error
        self.own = self._own_note()
        self.others = [*orphans_of(photo), *([] if self.own else self.notes.of_this_picture())]
        self.sidecar = self.beside if self.beside and self._is_for_this_picture(self.beside) else None

    def refuse_to_guess(self, note: Record) -> None:
        """Raises where `note` was reached without something that may be the photo's real edit."""
        path = sidecar_of(self.photo.path)
        if self.bad_sidecar:
            # On a locked card it cannot be set aside, so an edit that was saved in spite of it stands.
            with suppress(OSError):
                if note.is_only_copy and nanoseconds(note.saved) > path.stat().st_mtime_ns:
                    return
            raise self.bad_sidecar
        if note.is_unedited and self.bad_note:
            raise self.bad_note
        # A JPEG's fingerprint leaves out its tags, so there a mismatch is another photo.
        is_in_doubt = not (self.sidecar or self.photo.is_jpeg)
        if note.is_unedited and is_in_doubt and self.beside and not self.beside.photo.picture:
            raise DoubtfulEditError(path.name, self.beside.pinned_edit)

    def _own_note(self) -> Record | None:
        """Hard links are one file, and yet as many photos as they have names."""
        own, here = self.notes.of_file(self.photo.file), self.here
        if own and is_elsewhere(own, self.photo):
            own = None
        is_named_here = (
            here
            and here.photo.file == self.photo.file
            and not (own and own.photo.lineage == here.photo.lineage)
        )
        return here if is_named_here else own

    def _is_for_this_picture(self, sidecar: Record) -> bool:
        """A note vouches for a sidecar that knows only the whole file."""
        photo, records = self.photo, filter(None, (self.own, self.here, *self.others))
        is_named = sidecar.photo.fingerprint == photo.fingerprint or sidecar.photo.picture == photo.key
        return is_named or any(record.saved == sidecar.saved for record in records)
