"""From files and folders to the list of photos."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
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
    photos: list[Source] = []
    named: list[Path] = []
    exports: list[Path] = []
    walker = FolderWalker(recursive)

    def is_new(folder: Path, name: str) -> bool:
        known = (folder, name) in seen
        seen.add((folder, name))
        return not known

    def take(folder: Path, subfolder: Path, entries: list[os.DirEntry[str]]) -> None:
        real, names = _real(folder), sorted((entry.name for entry in entries), key=natural_order)
        files = [folder / name for name in names if is_new(real, name)]
        if output and (real == output or (recursive and real.is_relative_to(output))):
            marked = {file for file in files if mark_of(read_tags(file))}
            exports.extend(sorted(marked))
            files = [file for file in files if file not in marked]
        twins = find_twins(files, prefer_jpeg)
        others = set(twins.values())
        photos.extend(Source(file, subfolder, twins.get(file)) for file in files if file not in others)

    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises where access is denied)
            for listed in walker.walk(path):
                take(*listed)
        elif not is_companion_name(path.name) and is_new(_real(path.parent), path.name):
            photos.append(Source(path))
            named.append(path)
    return Scan(_paired(photos, named, prefer_jpeg), list(walker.unreadable.items()), exports)


def _paired(sources: Sequence[Source], named: Sequence[Path], prefer_jpeg: bool) -> list[Source]:
    """Pairs each file that was named outright, as a shell's `*` does, with its other half, if listed."""
    stems, folders = {path.stem.casefold() for path in named}, defaultdict(list)
    real = cache(_real)
    for source in sources:
        if not source.twin and source.path.stem.casefold() in stems:
            folders[real(source.path.parent)].append(source.path)
    twins = {
        used: other for files in folders.values() for used, other in find_twins(files, prefer_jpeg).items()
    }
    others = set(twins.values())
    return [replace(one, twin=twins.get(one.path, one.twin)) for one in sources if one.path not in others]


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
