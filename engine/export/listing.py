"""The names in an output folder, remembered so that a full folder costs no more than an empty one."""

import os
import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

TEMPORARY_SUFFIX = ".part"
_NUMBER = re.compile(r" \(\d+\)(?=\.\w+$)")
_SMALL_FOLDER = 256
_NAMES_PER_FILE = 16  # of listing that each written file pays for


def clash_key(name: str | Path) -> str:
    """Equal for names that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFC", str(name)).casefold()


def list_names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (a Path for each of thousands of names is slow)
    except OSError:  # it is not there yet, or writing to it will say what is wrong
        return []


class Listing:
    """It may lag behind other programs, so it only steers the choice of a name.

    What protects a file is that the disk refuses to give its name to another.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.RLock()
        self._names: set[str] = set()
        self._temporary: set[str] = set()
        self._spellings: dict[str, tuple[str, ...]] = {}  # by clash key
        self._unread: dict[str, set[str]] = defaultdict(set)  # numbered names, by the plain one's key
        self._by_source: dict[str, dict[str, set[str]]] = defaultdict(dict)  # and once their marks are read
        self._stamp: tuple[int, ...] | None = None
        self._credit = 0

    def refresh(self) -> None:
        """Before a batch. It lists the folder if that has changed since `settle`, or is small."""
        with self._lock:
            stamp = self._look()
            if stamp != self._stamp or len(self._names) <= _SMALL_FOLDER:
                self._list()
            self._stamp = stamp

    def settle(self) -> None:
        """The changes up to now were this program's own."""
        self._stamp = self._look()

    def keep_up(self) -> None:
        """Before each file is written. The fuller the folder, the more rarely it is listed again."""
        with self._lock:
            self._credit += _NAMES_PER_FILE
            if self._credit >= len(self._names):
                self._list()

    def add(self, name: str) -> None:
        with self._lock:
            key = clash_key(name)
            if name not in self._names:
                self._names.add(name)
                self._spellings[key] = (*self._spellings.get(key, ()), name)
            if name.endswith(TEMPORARY_SUFFIX):
                self._temporary.add(name)
            elif ")." in key:
                self._unread[_NUMBER.sub("", key)].add(name)

    def is_taken(self, name: str) -> bool:
        """In any spelling, by a file that is still there."""
        return any(os.path.lexists(self._folder / spelling) for spelling in self.spellings(name))

    def temporary_names(self) -> list[str]:
        with self._lock:
            return list(self._temporary)

    def spellings(self, name: str) -> tuple[str, ...]:
        return self._spellings.get(clash_key(name), ())

    def numbered_exports(self, name: str, source_of: Callable[[Path], str | None]) -> dict[str, set[str]]:
        """The numbered forms of a name, by the source in their mark when it was read, which is only once."""
        with self._lock:
            key = clash_key(name)
            for numbered in self._unread.pop(key, ()):
                if source := source_of(self._folder / numbered):
                    self._by_source[key].setdefault(source, set()).add(numbered)
            return self._by_source.get(key, {})

    def _list(self) -> None:
        names, self._credit = set(list_names(self._folder)), 0
        for name in self._names - names:
            self._discard(name)
        for name in names - self._names:
            self.add(name)

    def _discard(self, name: str) -> None:
        self._names.discard(name)
        self._temporary.discard(name)
        key = clash_key(name)
        if others := tuple(other for other in self._spellings.pop(key, ()) if other != name):
            self._spellings[key] = others

    def _look(self) -> tuple[int, ...]:
        try:
            status = self._folder.stat()
        except OSError:
            return ()
        return status.st_dev, status.st_ino, status.st_mtime_ns


@lru_cache(maxsize=64)
def listing_of(folder: Path) -> Listing:
    """It outlasts a batch, since a watch runs one for every few photos."""
    return Listing(folder)
