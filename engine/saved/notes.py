"""The data folder's notes: a copy of each edit, with where its photo was last seen."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from engine.files.identity.file_id import FileId
from engine.saved.disk import write_atomically
from engine.saved.photo_file import PhotoFile
from engine.saved.places import SUFFIX, edits_folder
from engine.saved.record import Record, SavedEditError, encode_record, record_at

MOST_COPIES = 32  # or a folder of identical photos would cost its square
_LOCK_SECONDS = 5


class Notes:
    """Those of one picture, for one lookup."""

    def __init__(self, photo: PhotoFile) -> None:
        self._photo, self._root = photo, edits_folder()
        name = hashlib.sha256(os.fsencode(photo.path)).hexdigest()[:16] + SUFFIX
        # Releases before 0.4 filed them by fingerprint.
        self._by_path = [self._root / key / name for key in dict.fromkeys([photo.key, photo.fingerprint])]

    @property
    def path(self) -> Path:
        return self._by_path[0]

    def at_this_path(self) -> Record | None:
        """Raises `SavedEditError`."""
        return next(filter(None, (record_at(path, is_note=True) for path in self._by_path)), None)

    def of_file(self, file: FileId) -> Record | None:
        return _readable(self._by_file(file))

    def of_this_picture(self) -> list[Record]:
        paths: list[str] = []
        for path in self._by_path:
            with suppress(OSError), os.scandir(path.parent) as entries:
                paths += islice((e.path for e in entries if e.name.endswith(SUFFIX)), MOST_COPIES + 1)
        return [] if len(paths) > MOST_COPIES else [*filter(None, map(_readable, map(Path, paths)))]

    def write(self, note: Record) -> None:
        assert note.place
        content, is_spare = encode_record(note), note.place.sidecar == note.saved or note.place.unedited
        for path in (self._by_file(note.file), self.path):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content, durable=not is_spare)

    def _by_file(self, file: FileId) -> Path:
        return self._root / "files" / f"{self._photo.key}-{file.inode}-{file.born}{SUFFIX}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Against other windows. A data folder that cannot be written has no lock, and stops no sidecar."""
        with ExitStack() as held:
            try:
                held.enter_context(FileLock(self._root / f"{self._photo.key[:2]}.lock", _LOCK_SECONDS))
            except Timeout:
                raise
            except OSError:
                pass
            yield


def _readable(path: Path) -> Record | None:
    with suppress(SavedEditError):
        return record_at(path, is_note=True)
    return None
