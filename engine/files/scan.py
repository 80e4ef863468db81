"""From files and folders to the list of photos."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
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
    scan = Scan([], [], [])
    output = _real(output) if output else None
    seen: set[tuple[Path, str]] = set()  # real folder, and name
    listed: set[Path] = set()
    named: list[Path] = []

    def is_new(folder: Path, name: str) -> bool:
        known = (folder, name) in seen
        seen.add((folder, name))
        return not known

    def walk(folder: Path, subfolder: Path) -> None:
        real = _real(folder)
        if real in listed:  # also ends a loop of links
            return
        listed.add(real)
        try:
            names, folders = _list(folder)
        except OSError as error:
            scan.unreadable.append((folder, reason(error)))
            return
        files = [folder / name for name in names if is_new(real, name)]
        if output and (real == output or (recursive and real.is_relative_to(output))):
            exports = {file for file in files if mark_of(read_tags(file))}
            scan.exports.extend(sorted(exports))
            files = [file for file in files if file not in exports]
        twins = find_twins(files, prefer_jpeg)
        others = set(twins.values())
        scan.photos.extend(Source(file, subfolder, twins.get(file)) for file in files if file not in others)
        for name in folders if recursive else ():
            walk(folder / name, subfolder / name)

    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises where access is denied)
            walk(path, Path())
        elif not is_companion_name(path.name) and is_new(_real(path.parent), path.name):
            scan.photos.append(Source(path))
            named.append(path)
    return replace(scan, photos=_paired(scan.photos, named, prefer_jpeg))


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


def is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()  # noqa: PTH112 (never raises)


def is_searched(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name not in _SYSTEM_FOLDERS


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises on a loop of links


def _list(folder: Path) -> tuple[list[str], list[str]]:
    """The names of its photos and of its folders, with `2` before `10`."""
    photos, folders = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            if is_folder(entry):
                if is_searched(entry.name):
                    folders.append(entry.name)
            elif is_photo_name(entry.name):
                photos.append(entry.name)
    return sorted(photos, key=natural_order), sorted(folders, key=natural_order)


def natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold()), name
