"""Sidecars whose photo has gone from beside them."""

import os
import threading
import time
from collections import defaultdict
from pathlib import Path

from engine.library.edits.photo_file import PhotoFile
from engine.library.edits.record import Record, sound_record_at
from engine.library.places import SUFFIX

_TRUSTED_SECONDS, _MOST_FOLDERS = 5, 16


class _Listing:
    def __init__(self, folder: Path) -> None:
        self.made, self.modified = time.monotonic(), folder.stat().st_mtime_ns
        self.names = set(os.listdir(folder))  # noqa: PTH208 (a Path for each of thousands of names is slow)
        self.orphans: dict[str, list[Path]] = defaultdict(list)
        for name in self.names:
            is_orphan = name.endswith(SUFFIX) and name.removesuffix(SUFFIX) not in self.names
            if is_orphan and (record := sound_record_at(folder / name)):
                self.orphans[record.photo.picture or record.photo.fingerprint].append(folder / name)

    def serves(self, photo: Path) -> bool:
        """Saves and exports change a folder all the time, but leave no orphan of a photo that lies still."""
        if photo.name not in self.names:
            return False
        is_recent = time.monotonic() < self.made + _TRUSTED_SECONDS
        lies_still = is_recent and photo.lstat().st_ctime_ns < self.modified
        return lies_still or photo.parent.stat().st_mtime_ns == self.modified


_listings: dict[Path, _Listing] = {}
_lock = threading.Lock()


def orphans_of(photo: PhotoFile) -> list[Record]:
    """Those in its folder that were saved for its picture."""
    folder, keys = photo.path.parent, {photo.key, photo.fingerprint}
    try:
        if not ((listing := _listings.get(folder)) and listing.serves(photo.path)):
            listing = _Listing(folder)
            with _lock:
                _listings[folder] = listing
                if len(_listings) > _MOST_FOLDERS:
                    del _listings[next(iter(_listings))]
    except OSError:
        return []
    records = filter(None, (sound_record_at(path) for key in keys for path in listing.orphans.get(key, ())))
    return [record for record in records if keys & {record.photo.picture, record.photo.fingerprint}]
