"""The data folder's notes: a copy of each edit, with where its photo was last seen."""

import hashlib
import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

from engine.core.disk import write_atomically
from engine.files.identity.file_id import FileId
from engine.library.edits.photo_file import PhotoFile
from engine.library.edits.record import Record, encode_record, record_at, sound_record_at
from engine.library.places import SUFFIX, edits_folder

MOST_COPIES = 32  # or a folder of identical photos would cost its square

_crowded: set[tuple[Path, str]] = set()  # notes are never deleted, so these stay so


class Notes:
    """Those of one picture. Each has two names, so that it is found by its photo's path and by its file."""

    def __init__(self, photo: PhotoFile) -> None:
        self._key, self._root = photo.key, edits_folder()
        name = hashlib.sha256(os.fsencode(photo.path)).hexdigest()[:16] + SUFFIX
        self._shelf, self._released = self._root / f"paths/{photo.key[:2]}", self._root / photo.fingerprint
        self.path, self._name = self._shelf / f"{photo.key}-{name}", name
        # 0.3 kept its notes in a folder for each fingerprint.
        self._has_released = os.path.isdir(self._released)  # noqa: PTH112 (never raises)

    def at_this_path(self) -> Record | None:
        """Raises `SavedEditError`."""
        if (note := record_at(self.path, is_note=True)) or not self._has_released:
            return note
        return record_at(self._released / self._name, is_note=True)

    def of_file(self, file: FileId) -> Record | None:
        return sound_record_at(self._by_file(file), is_note=True)

    def of_this_picture(self) -> list[Record]:
        if (self._root, self._key) not in _crowded:
            paths = _some(self._shelf, self._key) + (_some(self._released, "") if self._has_released else [])
            if len(paths) <= MOST_COPIES:
                return [note for path in paths if (note := sound_record_at(path, is_note=True))]
            _crowded.add((self._root, self._key))
        return []

    def write(self, note: Record) -> None:
        content, is_spare = encode_record(note), note.sidecar_saved == note.saved or note.is_unedited
        by_file = self._by_file(note.photo.file)
        for folder in (by_file.parent, self.path.parent):
            if not folder.is_dir():
                folder.mkdir(parents=True, exist_ok=True)
        write_atomically(by_file, content, durable=not is_spare)
        try:
            os.link(by_file, self.path)  # a photo's first note costs no second file
        except OSError:
            write_atomically(self.path, content, durable=not is_spare)

    def _by_file(self, file: FileId) -> Path:
        return self._root / f"files/{self._key}-{file.inode}-{file.born}{SUFFIX}"


def _some(folder: Path, prefix: str) -> list[Path]:
    with suppress(OSError):  # `scandir` would let go of Python's lock for every name
        names = (name for name in os.listdir(folder) if name.startswith(prefix))  # noqa: PTH208
        return [folder / name for name in islice(names, MOST_COPIES + 1) if name.endswith(SUFFIX)]
    return []
