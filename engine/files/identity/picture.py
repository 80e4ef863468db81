"""Knowing a picture from a few small reads of its coded data."""

import hashlib
import os
from bisect import bisect_right
from contextlib import suppress
from itertools import accumulate
from typing import BinaryIO

from engine.files.identity.boxes import box_orientation
from engine.files.identity.layouts import LAYOUT_ERRORS, picture_spans
from engine.files.identity.spans import Span, unpack_at
from engine.files.metadata.tags import Tags, number

# Stored edits are found by these digests, so the recipes can never change.
_HEAD, _SAMPLE, _SAMPLES = 65536, 4096, 8
_JPEG_METADATA = {*range(0xE0, 0xF0), 0xFE}


def picture_id(file: BinaryIO) -> str | None:
    """Outlives any change to the tags. `None` where the picture cannot be told from them."""
    spans = picture_spans(file, file.seek(0, os.SEEK_END))
    return _digest(file, spans) if spans else None


def fingerprint(file: BinaryIO) -> str:
    """Of the whole file, less the tags at the start of a JPEG."""
    start = _after_metadata(file)
    return _digest(file, [(start, max(0, file.seek(0, os.SEEK_END) - start))])


def is_jpeg(file: BinaryIO) -> bool:
    file.seek(0)
    return file.read(2) == b"\xff\xd8"


def orientation_of(file: BinaryIO, tags: Tags, *, is_raw: bool) -> int:
    """The turn that its decoder gives it, by EXIF's numbers."""
    with suppress(*LAYOUT_ERRORS):
        if not is_raw and unpack_at(file, 4, "4s") == (b"ftyp",):
            return box_orientation(file, file.seek(0, os.SEEK_END))
    stated = number(tags.exif.get("Exif.Image.Orientation", "") if is_raw else tags.image_tag("Orientation"))
    return int(stated) if stated and 1 <= stated <= 8 else 1


def _digest(file: BinaryIO, spans: list[Span]) -> str:
    """Of the spans laid end to end: their length, their start, and samples spread through them."""
    ends = list(accumulate(length for _, length in spans))
    parts = [str(ends[-1]).encode()]
    samples = [(max(0, ends[-1] * n // _SAMPLES - _SAMPLE), _SAMPLE) for n in range(1, _SAMPLES + 1)]
    for at, wanted in [(0, _HEAD), *samples]:
        stop = min(at + wanted, ends[-1])
        while at < stop:
            index = bisect_right(ends, at)
            file.seek(sum(spans[index]) - (ends[index] - at))
            parts.append(file.read(count := min(stop, ends[index]) - at))
            at += count
    return hashlib.sha256(b"".join(parts)).hexdigest()[:32]


def _after_metadata(file: BinaryIO) -> int:
    if not is_jpeg(file):
        return 0
    start = 2
    while len(header := file.read(4)) == 4 and header[0] == 0xFF and header[1] in _JPEG_METADATA:
        start = file.seek(start + 2 + int.from_bytes(header[2:]))
    return start
