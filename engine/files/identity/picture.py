"""Knowing a picture from a few small reads of its coded data."""

import hashlib
from bisect import bisect_right
from contextlib import suppress
from itertools import accumulate, takewhile
from pathlib import Path
from typing import BinaryIO

from engine.core.disk import open_file
from engine.core.orientation import MIRRORED_ACROSS, MIRRORED_DOWN, combined, of_quarter_turns
from engine.files.containers import LAYOUT_ERRORS, ItemIndex, Reader, Span, segments
from engine.files.identity.layouts import picture_spans
from engine.files.metadata.tags import Tags, number

# Stored edits are found by these digests, so the recipes can never change.
_HEAD, _SAMPLE, _SAMPLES = 65536, 4096, 8
_JPEG_METADATA = {*range(0xE0, 0xF0), 0xFE}


def picture_id(file: BinaryIO) -> str | None:
    """Outlives any change to the tags. `None` where the picture cannot be told from them."""
    spans = picture_spans(reader := Reader(file))
    return _digest(reader, spans) if spans else None


def fingerprint(file: BinaryIO) -> str:
    """Of the whole file, less the tags at the start of a JPEG."""
    reader = Reader(file)
    start = _after_metadata(reader) if is_jpeg(file) else 0
    return _digest(reader, [(start, max(0, reader.size - start))])


def is_jpeg(file: BinaryIO) -> bool:
    file.seek(0)
    return file.read(2) == b"\xff\xd8"


def orientation_of(file: BinaryIO, tags: Tags, *, is_raw: bool) -> int:
    """The turn that its decoder gives it, by EXIF's numbers."""
    with suppress(*LAYOUT_ERRORS):
        if not is_raw and (reader := Reader(file)).container() == "boxes":
            return _heif_orientation(reader)
    stated = number(tags.exif.get("Exif.Image.Orientation", "") if is_raw else tags.image_tag("Orientation"))
    return int(stated) if stated and 1 <= stated <= 8 else 1


def _heif_orientation(file: Reader) -> int:
    orientation = 1
    for name, value in ItemIndex(file).primary_properties():
        if name == b"irot":
            orientation = combined(orientation, of_quarter_turns(-value))
        elif name == b"imir":
            orientation = combined(orientation, MIRRORED_ACROSS if value % 2 else MIRRORED_DOWN)
    return orientation


def _digest(file: Reader, spans: list[Span]) -> str:
    """Of the spans laid end to end: their length, their start, and samples spread through them."""
    ends = list(accumulate(length for _, length in spans))
    parts = [str(ends[-1]).encode()]
    samples = [(max(0, ends[-1] * n // _SAMPLES - _SAMPLE), _SAMPLE) for n in range(1, _SAMPLES + 1)]
    for at, wanted in [(0, _HEAD), *samples]:
        stop = min(at + wanted, ends[-1])
        while at < stop:
            index = bisect_right(ends, at)
            count = min(stop, ends[index]) - at
            parts.append(file.read(sum(spans[index]) - (ends[index] - at), count))
            at += count
    return hashlib.sha256(b"".join(parts)).hexdigest()[:32]


def _after_metadata(jpeg: Reader) -> int:
    leading = takewhile(lambda segment: segment[0] in _JPEG_METADATA, segments(jpeg))
    return 2 + sum(length for _, _, length in leading)


def fingerprint_of(photo: Path) -> str:
    with open_file(photo) as file:
        return fingerprint(file)
