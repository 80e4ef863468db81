"""From files and folders to the list of photos."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from engine.core.errors import reason
from engine.files.kinds import is_companion_name, is_photo_name
from engine.files.mark import mark_of
from engine.files.metadata.tags import read_tags
from engine.files.twins import find_twins

_SYSTEM_FOLDERS = {"$RECYCLE.BIN", "System Volume Information", "@eaDir", "__MACOSX", "lost+found"}


@dataclass(frozen=True)
class Source:
    """One photo on disk."""

    path: Path
    subfolder: Path = Path()  # where it lies below the folder that was scanned
    twin: Path | None = None  # the other half of a RAW and JPEG pair
    sequence: int | None = None  # its `{sequence}`, where the count runs on from batch to batch

    @property
    def files(self) -> tuple[Path, ...]:
        return (self.path, self.twin) if self.twin else (self.path,)


@dataclass(frozen=True)
class Scan:
    photos: list[Source]
    unreadable: list[tuple[Path, str]]  # folders that could not be listed, and why
    exports: list[Path]  # earlier exports that were passed over


def find_photos(
    paths: Iterable[Path], *, recursive: bool = False, prefer_jpeg: bool = False, output: Path | None = None
) -> Scan:
    """Each photo once, in the order given and by name within a folder.

    A file that is named outright is taken whatever it is called, but for a known companion such as a `.THM`.
    """
    output = _real(output) if output else None
    seen: set[tuple[Path, str]] = set()  # real folder, and name
    by_folder: dict[Path, list[Path]] = defaultdict(list)
    photos: list[Source] = []
    exports: list[Path] = []
    walker = FolderWalker(recursive)

    def take(file: Path, real_folder: Path, subfolder: Path, *, may_be_export: bool = False) -> None:
        if (real_folder, file.name) in seen:
            return
        seen.add((real_folder, file.name))
        if may_be_export and mark_of(read_tags(file)):
            exports.append(file)
        else:
            by_folder[real_folder].append(file)
            photos.append(Source(file, subfolder))

    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises where access is denied)
            for folder, subfolder, entries in walker.walk(path):
                real = _real(folder)
                is_output = bool(output and (real == output or (recursive and real.is_relative_to(output))))
                for name in sorted((entry.name for entry in entries), key=natural_order):
                    take(folder / name, real, subfolder, may_be_export=is_output)
        elif not is_companion_name(path.name):
            take(path, _real(path.parent), Path())
    twins = dict(pair for files in by_folder.values() for pair in find_twins(files, prefer_jpeg).items())
    others = set(twins.values())
    photos = [replace(one, twin=twins[one.path]) if one.path in twins else one for one in photos]
    return Scan([one for one in photos if one.path not in others], list(walker.unreadable.items()), exports)


class FolderWalker:
    """Lists each folder once, which also ends a loop of links."""

    def __init__(self, recursive: bool) -> None:
        self.unreadable: dict[Path, str] = {}  # folders, and why
        self._recursive, self._listed = recursive, set[Path]()

    def walk(self, root: Path, below: Path = Path()) -> Iterator[tuple[Path, Path, list[os.DirEntry[str]]]]:
        """Each folder, where it lies below the root, and its photos."""
        if (real := _real(folder := root / below)) in self._listed:
            return
        self._listed.add(real)
        photos, folders = [], []
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112 (never raises)
                        folders.append(entry.name)
                    elif is_photo_name(entry.name):
                        photos.append(entry)
        except OSError as error:
            self.unreadable[folder] = reason(error)
            return
        yield folder, below, photos
        for name in sorted(folders, key=natural_order) if self._recursive else ():
            if not name.startswith(".") and name not in _SYSTEM_FOLDERS:
                yield from self.walk(root, below / name)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises on a loop of links


def natural_order(name: str) -> tuple[str, str]:
    """`2` comes before `10`."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold()), name
