"""Which files in some folders are new or have changed. It polls: shares and cards send no events."""

import os
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engine.files.scan import FolderWalker

SWEEP = 250  # old files that one look asks about; each is a round trip on a share
RECENT = 32  # the latest to change are asked about every time: some tethering tools write one name over


class Stamp(NamedTuple):
    """Only ever compared with the same file's earlier one, so no clock has to be right."""

    size: int
    modified: int
    changed: int  # moves even when a copy puts the source's old time back


class Sighting(NamedTuple):
    path: Path
    subfolder: Path
    stamp: Stamp


@dataclass
class _Folder:
    subfolder: Path
    inodes: dict[str, int] = field(default_factory=dict)  # of its photos, by name
    stamps: dict[str, Stamp] = field(default_factory=dict)


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class FolderPoller:
    def __init__(self, roots: Sequence[Path], recursive: bool) -> None:
        self._roots, self._recursive = roots, recursive
        self.unreadable: dict[Path, str] = {}  # folders at the last look, and why
        self._folders: dict[Path, _Folder] = {}
        self._sweep: list[tuple[Path, str]] = []
        self._recent: deque[tuple[Path, str]] = deque(maxlen=RECENT)

    def look(self) -> list[Sighting]:
        """The files of a folder that went away and came back are all new."""
        walker, before, self._folders = FolderWalker(self._recursive), self._folders, {}
        self.unreadable, changed = walker.unreadable, []
        asked: list[tuple[Path, str]] = []
        for root in self._roots:
            for path, subfolder, entries in walker.walk(root):
                inodes = {entry.name: _inode_of(entry) for entry in entries}
                folder = self._folders[path] = before.get(path) or _Folder(subfolder)
                for name, _ in inodes.items() ^ folder.inodes.items():
                    folder.stamps.pop(name, None)
                folder.inodes = inodes
                asked += [(path, name) for name in inodes.keys() - folder.stamps.keys()]
        for path, name in dict.fromkeys([*asked, *self._recent, *self._next_in_sweep()]):
            if (its := self._folders.get(path)) and name in its.inodes:
                stamp = stamp_of(path / name)
                if stamp and stamp != its.stamps.get(name):
                    its.stamps[name] = stamp
                    changed.append(Sighting(path / name, its.subfolder, stamp))
                    self._recent.append((path, name))
        return changed

    def lose_sight_of(self, path: Path) -> None:
        """It is new again when it is next seen."""
        if folder := self._folders.get(path.parent):
            folder.stamps.pop(path.name, None)

    def _next_in_sweep(self) -> list[tuple[Path, str]]:
        """A file that is written over in place shows in no listing."""
        if not self._sweep:
            self._sweep = [(path, name) for path, folder in self._folders.items() for name in folder.inodes]
        turn = self._sweep[:SWEEP]
        del self._sweep[:SWEEP]
        return turn


def _inode_of(entry: os.DirEntry[str]) -> int:
    """A listing brings it along for nothing, and on Windows the time instead."""
    return entry.stat(follow_symlinks=False).st_mtime_ns if os.name == "nt" else entry.inode()
