"""Whether a file that has stopped changing is all there, or its copy has only stalled."""

import os
import struct
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import BinaryIO

from engine.files.completeness import jpeg_picture
from engine.files.metadata.bigtiff import BIGTIFF_HEADS
from engine.files.metadata.excerpt import TIFF_TYPE_BYTES
from engine.files.raw.decoder import Raw
from engine.files.read import open_photo, reading
from engine.files.zeros import LONGEST_PADDING

_JPEG_GAP, _GAP = 1 << 12, 1 << 20  # RAWs and TIFFs hold shorter runs of zeros as padding


class Readiness(Enum):
    WHOLE = auto()
    BROKEN = auto()  # it cannot be opened as it stands
    BLANK = auto()  # it opens, with zeros that are either black or room that a copy has reserved


def readiness_of(path: Path) -> Readiness:
    try:
        with reading():
            decoder = open_photo(path)
            with path.open("rb") as file:
                readiness = _by_bytes(file)
            if readiness is Readiness.WHOLE and isinstance(decoder, Raw):  # many do not state their length
                decoder.decode(lens_correction=False, half_size=True)
    except Exception:  # one file never ends a watch, and whoever opens it will say what is wrong
        return Readiness.BROKEN
    return readiness


def _by_bytes(file: BinaryIO) -> Readiness:
    head, size = file.read(16), file.seek(0, os.SEEK_END)
    file.seek(max(0, size - LONGEST_PADDING))
    tail = file.read()
    file.seek(0)
    if head.startswith(b"\xff\xd8"):
        return Readiness.BLANK if bytes(_JPEG_GAP) in jpeg_picture(file.read()) else Readiness.WHOLE
    if head.startswith(b"\x89PNG") and b"IEND" not in tail:
        return Readiness.BROKEN
    if head.startswith(b"RIFF") and int.from_bytes(head[4:8], "little") + 8 > size:
        return Readiness.BROKEN
    if head.startswith((b"II*\0", b"MM\0*", *BIGTIFF_HEADS)) and _tiff_tags_end(file, head) > size:
        return Readiness.BROKEN
    file.seek(0)
    ends_blank = not any(tail[-max(64, size // 200) :])
    has_gap = ends_blank or bytes(_GAP) in iter(partial(file.read, _GAP), b"")
    return Readiness.BLANK if has_gap else Readiness.WHOLE


def _tiff_tags_end(file: BinaryIO, head: bytes) -> int:
    """Many writers put the tags last, and a TIFF without its colour profile still opens."""
    order = "<" if head.startswith(b"II") else ">"
    layouts = ("8xQ", "Q", "2xHQQ") if head.startswith(BIGTIFF_HEADS) else ("4xI", "H", "2xHII")
    start, count, tag = (struct.Struct(order + layout) for layout in layouts)
    file.seek(start.unpack_from(head)[0])
    length = count.unpack(file.read(count.size))[0] * tag.size
    end = file.tell() + length
    for kind, values, offset in tag.iter_unpack(file.read(length)):
        if (size := TIFF_TYPE_BYTES.get(kind, 0) * values) > start.size // 2:  # or it lies in the tag itself
            end = max(end, offset + size)
    return end
