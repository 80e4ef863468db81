"""Pairing originals with their finished exports, by name."""

import os
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from engine.files.kinds import RAW_SUFFIXES, suffix_of
from engine.files.scan import find_photos
from engine.tools.learning.report import LearningError, LeftOut

FEWEST_PAIRS = 5


class Pair(NamedTuple):
    original: Path
    export: Path


def find_pairs(before: Path, after: Path) -> tuple[list[Pair], list[LeftOut]]:
    """Reads no pixels. An export has its original's name, or that and an ending such as `-Edit`."""
    originals, exports = _by_name(before), _by_name(after)
    if before.samefile(after):
        raise LearningError("the originals and the exports must be in two folders")
    left_out: list[LeftOut] = []
    exports_of: dict[str, list[Path]] = defaultdict(list)
    for name in sorted(exports, key=len):  # so that the exact name comes first
        starts = [name, *(name[:end] for end in range(len(name) - 1, 0, -1) if not name[end].isalnum())]
        if original := next((start for start in starts if start in originals), None):
            exports_of[original] += exports[name]
        else:
            left_out += [LeftOut(path, "no original has its name") for path in exports[name]]
    pairs = []
    for name, files in originals.items():
        if name not in exports_of:
            left_out += [LeftOut(path, "no export has its name") for path in files]
            continue
        files.sort(key=lambda path: suffix_of(path.name) not in RAW_SUFFIXES)
        pairs.append(Pair(files[0], exports_of[name][0]))
        for used, *others in (files, exports_of[name]):
            left_out += [LeftOut(path, f"{used.name} is used in its place") for path in others]
    return pairs, left_out


def _by_name(folder: Path) -> dict[str, list[Path]]:
    if not os.path.isdir(folder):  # noqa: PTH112 (never raises)
        raise LearningError(f"{folder} is not a folder")
    scan = find_photos([folder])
    if scan.unreadable:
        raise LearningError(f"{folder} cannot be read: {scan.unreadable[0][1]}")
    if not scan.photos:
        raise LearningError(f"{folder} holds no photos")
    named = defaultdict(list)
    for source in scan.photos:
        named[unicodedata.normalize("NFC", source.path.stem).casefold()].append(source.path)
    return dict(named)
