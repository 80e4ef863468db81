"""Whether a file that has stopped changing is all there, or its copy has only stalled."""

from enum import Enum, auto
from pathlib import Path

from engine.files.completeness import LONGEST_PADDING
from engine.files.containers import TYPE_BYTES, Reader, Tiff, jpeg_picture
from engine.files.metadata.excerpt import BIGTIFF_HEADS
from engine.files.raw.decoder import Raw
from engine.files.read import open_photo, reading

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
                readiness = _by_bytes(Reader(file))
            if readiness is Readiness.WHOLE and isinstance(decoder, Raw):  # many do not state their length
                decoder.decode(lens_correction=False, half_size=True)
    except Exception:  # one file never ends a watch, and whoever opens it will say what is wrong
        return Readiness.BROKEN
    return readiness


def _by_bytes(file: Reader) -> Readiness:
    container, tail = file.container(), file.read(max(0, file.size - LONGEST_PADDING), LONGEST_PADDING)
    if container == "jpeg":
        return Readiness.BLANK if bytes(_JPEG_GAP) in jpeg_picture(file) else Readiness.WHOLE
    if container == "png" and b"IEND" not in tail:
        return Readiness.BROKEN
    if container == "webp" and file.unpack(4, "<I")[0] + 8 > file.size:
        return Readiness.BROKEN
    if file.read(0, 4) in (b"II*\0", b"MM\0*", *BIGTIFF_HEADS) and _lacks_tags(file):
        return Readiness.BROKEN
    ends_blank = not any(tail[-max(64, file.size // 200) :])
    has_gap = ends_blank or bytes(_GAP) in (file.read(at, _GAP) for at in range(0, file.size, _GAP))
    return Readiness.BLANK if has_gap else Readiness.WHOLE


def _lacks_tags(file: Reader) -> bool:
    """Many writers put the tags last, and a TIFF without its colour profile still opens."""
    tiff = Tiff(file)
    return any(
        kind in TYPE_BYTES and at + length > file.size for _, kind, at, length in tiff.entries(tiff.first)
    )
