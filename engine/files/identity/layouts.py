"""Where each kind of file keeps its coded picture, which other programs leave alone when they write tags."""

import struct
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from engine.files.identity.boxes import box_spans
from engine.files.identity.spans import Span, unpack_at
from engine.files.identity.tiff import tiff_spans

LAYOUT_ERRORS = (struct.error, LookupError, ValueError, OverflowError)

_START_OF_SCAN, _END_OF_IMAGE = 0xDA, b"\xff\xd9"
_CIFF_SENSOR_DATA = 0x2005
_BLOCK, _MOST_SEGMENTS = 1 << 20, 1 << 16


def picture_spans(file: BinaryIO, size: int) -> list[Span]:
    """Empty for a kind that is not known, and for a damaged file."""
    with suppress(*LAYOUT_ERRORS):
        for at, signature, find in _LAYOUTS:
            if unpack_at(file, at, f"{len(signature)}s") == (signature,):
                spans = find(file, size)
                return [
                    (start, min(length, size - start)) for start, length in spans if start < size and length
                ]
    return []


def _jpeg(file: BinaryIO, size: int) -> list[Span]:
    """The scans, without the previews, gain maps and videos that follow them."""
    at, likely_end = 2, size
    for _ in range(_MOST_SEGMENTS):
        lead, marker, length, label = unpack_at(file, at, ">BBH4s")
        if lead != 0xFF or marker in (0, 0xFF):  # padding
            at += 1
        elif marker == _START_OF_SCAN:
            return [(at, _end_of_image(file, at, likely_end) - at)]
        else:
            if (marker, label) == (0xE2, b"MPF\0"):
                likely_end = _second_picture(file, at + 8) or size
            at += 2 + length
    return []


def _second_picture(file: BinaryIO, index: int) -> int | None:
    """From a multi-picture index, which is a small TIFF directory."""
    with suppress(struct.error):
        order = "<" if unpack_at(file, index, "2s") == (b"II",) else ">"
        directory = index + unpack_at(file, index + 4, order + "I")[0]
        tag, length, entries = unpack_at(file, directory + 2 + 2 * 12, order + "H2xII")
        if tag == 0xB002 and length >= 32:
            return index + unpack_at(file, index + entries + 24, order + "I")[0]
    return None


def _end_of_image(file: BinaryIO, scan: int, likely_end: int) -> int:
    """Looking where it is likely spares reading a whole card in order to list it."""
    start = file.seek(max(scan, likely_end - 4096))
    if (tail := file.read(max(0, likely_end - start)).rstrip(b"\0\xff")).endswith(_END_OF_IMAGE):
        return start + len(tail)
    at = file.seek(scan)
    while len(block := file.read(_BLOCK + 1)) > 1:
        if (found := block.find(_END_OF_IMAGE)) >= 0:
            return at + found + 2
        at = file.seek(at + len(block) - 1)
    return at + 1


def _png(file: BinaryIO, size: int) -> list[Span]:
    at, spans = 8, []
    while (chunk := unpack_at(file, at, ">I4s"))[1] not in (b"IEND", bytes(4)):
        if chunk[1] in (b"IHDR", b"PLTE", b"IDAT"):
            spans.append((at + 8, chunk[0]))
        at += 12 + chunk[0]
    return spans


def _webp(file: BinaryIO, size: int) -> list[Span]:
    at, spans = 12, []
    while at + 8 <= size and (chunk := unpack_at(file, at, "<4sI"))[0] != bytes(4):
        if chunk[0] in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
            spans.append((at + 8, chunk[1]))
        at += 8 + chunk[1] + chunk[1] % 2
    return spans


def _fujifilm(file: BinaryIO, size: int) -> list[Span]:
    return [unpack_at(file, 100, ">II")]


def _minolta(file: BinaryIO, size: int) -> list[Span]:
    return [(8 + unpack_at(file, 4, ">I")[0], size)]


def _ciff(file: BinaryIO, size: int) -> list[Span]:
    """Canon's CRW, whose last four bytes point at its directory."""
    (heap,) = unpack_at(file, 2, "<I")
    directory = heap + unpack_at(file, size - 4, "<I")[0]
    records = [
        unpack_at(file, directory + 2 + 10 * n, "<HII") for n in range(*unpack_at(file, directory, "<H"))
    ]
    return [(heap + offset, length) for tag, length, offset in records if tag == _CIFF_SENSOR_DATA]


_LAYOUTS: tuple[tuple[int, bytes, Callable[[BinaryIO, int], list[Span]]], ...] = (
    (0, b"\xff\xd8", _jpeg),
    (0, b"\x89PNG", _png),
    (8, b"WEBP", _webp),
    (4, b"ftyp", box_spans),
    (0, b"FUJIFILM", _fujifilm),
    (0, b"\0MRM", _minolta),
    (6, b"HEAPCCDR", _ciff),
    (0, b"II", tiff_spans),
    (0, b"MM", tiff_spans),
)
