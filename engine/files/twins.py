"""Pairing a RAW with the JPEG that its camera made of the same shot."""

import re
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from engine.core.disk import open_file
from engine.files.kinds import RAW_SUFFIXES, TWIN_SUFFIXES, suffix_of
from engine.files.mark import mark_of
from engine.files.metadata.facts import capture_time
from engine.files.metadata.tags import XMP_NAMESPACE, read_tags

_SAME_SHOT_SECONDS = 2  # some cameras stamp the two files as they write them
_HEAD_BYTES = 1 << 17
_AFTER_THE_YEAR = re.compile(rb":[01]\d:[0-3]\d \d\d:\d\d:\d\d")  # a literal start makes the search fast


def find_twins(files: list[Path], prefer_jpeg: bool) -> dict[Path, Path]:
    """For each RAW and camera JPEG of one shot: the half that is used, to the other."""
    stems = defaultdict(list)
    for file in files:
        stems[file.stem.casefold()].append(file)
    twins: dict[Path, Path] = {}
    for group in stems.values():
        jpegs = [file for file in group if suffix_of(file.name) in TWIN_SUFFIXES]
        for raw in (file for file in group if jpegs and suffix_of(file.name) in RAW_SUFFIXES):
            if jpeg := next((jpeg for jpeg in jpegs if _same_shot(raw, jpeg)), None):
                jpegs.remove(jpeg)
                twins |= {jpeg: raw} if prefer_jpeg else {raw: jpeg}
    return twins


def same_moment(first: datetime | None, second: datetime | None) -> bool:
    return bool(first and second and abs(first - second).total_seconds() <= _SAME_SHOT_SECONDS)


def are_halves(first: str, second: str) -> bool:
    """Whether one name is a RAW's and the other a camera JPEG's."""
    suffixes = {suffix_of(first), suffix_of(second)}
    return bool(suffixes & RAW_SUFFIXES and suffixes & TWIN_SUFFIXES)


def is_spare_half(name: str, prefer_jpeg: bool) -> bool:
    """Whether a file of this name would give way to its twin."""
    return suffix_of(name) in (RAW_SUFFIXES if prefer_jpeg else TWIN_SUFFIXES)


def _same_shot(raw: Path, jpeg: Path) -> bool:
    # Parsing maker notes is slow, and two files straight from a camera hold one and the same time.
    if len(times := _times_in_head(jpeg)) == 1 and times == _times_in_head(raw):
        return True
    tags = read_tags(jpeg)
    if mark_of(tags) or not (taken := capture_time(tags)):  # an export has its source's name and time too
        return False
    return same_moment(taken, capture_time(read_tags(raw)))


def _times_in_head(path: Path) -> set[bytes]:
    """Every time that is written as EXIF writes one. None for an export, or a file that cannot be read."""
    try:
        with open_file(path) as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return set()
    times = {head[match.start() - 4 : match.end()] for match in _AFTER_THE_YEAR.finditer(head)}
    return set() if XMP_NAMESPACE.encode() in head else times - {b"0000:00:00 00:00:00"}
