"""Where each kind of file keeps its coded picture, which other programs leave alone when they write tags."""

import struct
from contextlib import suppress
from itertools import islice

from engine.files.containers import (
    END_OF_IMAGE,
    LAYOUT_ERRORS,
    PADDING,
    START_OF_SCAN,
    TYPE_BYTES,
    WEBP_PIXELS,
    ZEROED_CHUNK,
    ItemIndex,
    Reader,
    Span,
    Tiff,
    chunks,
    segments,
    sound_boxes,
)

_CRW_SENSOR_DATA = 0x2005
_SUBFILE_TYPE, _SUB_DIRECTORIES, _PANASONIC_DATA = 254, 330, 280
_PIECES = ((273, 279), (324, 325))  # the offsets and lengths of strips, and of tiles
_WANTED = {_SUBFILE_TYPE, _SUB_DIRECTORIES, _PANASONIC_DATA, *(tag for pair in _PIECES for tag in pair)}
_INTEGERS = {3: "H", 4: "I", 13: "I", 16: "Q", 18: "Q"}
_BLOCK, _MOST_SEGMENTS, _MOST_DIRECTORIES, _MOST_PIECES = 1 << 20, 1 << 16, 32, 1 << 20


def picture_spans(file: Reader) -> list[Span]:
    """Empty for a kind that is not known, and for a damaged file."""
    with suppress(*LAYOUT_ERRORS):
        return [(at, min(length, file.size - at)) for at, length in _spans(file) if at < file.size and length]
    return []


def _spans(file: Reader) -> list[Span]:
    match file.container():
        case "jpeg":
            return _jpeg(file)
        case "png":
            return _png(file)
        case "webp":
            return [(start, length) for name, start, length in chunks(file) if name in WEBP_PIXELS]
        case "boxes" if file.read(8, 4) == b"crx ":  # a CR3 keeps its tags out of its data box
            return [dict(sound_boxes(file))[b"mdat"]]
        case "boxes":
            spans = ItemIndex(file).spans((b"Exif", b"mime", b"uri "), others=True)
            return [(start, length or file.size) for start, length in spans]
        case "raf":
            return [file.unpack(100, ">II")]
        case "mrw":
            return [(8 + file.unpack(4, ">I")[0], file.size)]
        case "crw":
            return _crw(file)
        case "tiff":
            return _tiff(file)
    return []


def _jpeg(file: Reader) -> list[Span]:
    """The scans, without the previews, gain maps and videos that follow them."""
    likely_end, steps = file.size, 0
    for marker, at, length in segments(file):
        steps += length if marker == PADDING else 1
        if steps > _MOST_SEGMENTS or at + 8 > file.size:
            break
        if marker == START_OF_SCAN:
            return [(at, _end_of_image(file, at, likely_end) - at)]
        if marker == 0xE2 and file.read(at + 4, 4) == b"MPF\0":
            likely_end = _second_picture(file, at + 8) or file.size
    return []


def _second_picture(file: Reader, index: int) -> int | None:
    """From a multi-picture index, which is a small TIFF directory."""
    with suppress(struct.error):
        order = "<" if file.read(index, 2) == b"II" else ">"
        directory = index + file.unpack(index + 4, order + "I")[0]
        tag, length, entries = file.unpack(directory + 2 + 2 * 12, order + "H2xII")
        if tag == 0xB002 and length >= 32:
            return index + file.unpack(index + entries + 24, order + "I")[0]
    return None


def _end_of_image(file: Reader, scan: int, likely_end: int) -> int:
    """Looking where it is likely spares reading a whole card in order to list it."""
    start = max(scan, likely_end - 4096)
    if (tail := file.read(start, max(0, likely_end - start)).rstrip(b"\0\xff")).endswith(END_OF_IMAGE):
        return start + len(tail)
    for at in range(scan, file.size, _BLOCK):
        if (found := file.read(at, _BLOCK + 1).find(END_OF_IMAGE)) >= 0:
            return at + found + 2
    return file.size


def _png(file: Reader) -> list[Span]:
    spans: list[Span] = []
    for name, start, length in chunks(file):
        if name in (b"IEND", ZEROED_CHUNK):
            return spans
        if name in (b"IHDR", b"PLTE", b"IDAT"):
            spans.append((start, length))
    return []


def _crw(file: Reader) -> list[Span]:
    """Its last four bytes point at its directory."""
    (heap,) = file.unpack(2, "<I")
    directory = heap + file.unpack(file.size - 4, "<I")[0]
    records = [file.unpack(directory + 2 + 10 * n, "<HII") for n in range(*file.unpack(directory, "<H"))]
    return [(heap + offset, length) for tag, length, offset in records if tag == _CRW_SENSOR_DATA]


def _tiff(file: Reader) -> list[Span]:
    """Of the largest picture that is not a preview, since other programs replace those."""
    tiff, pictures = Tiff(file), []
    directories = [tiff.first]
    for directory in islice(directories, _MOST_DIRECTORIES):
        tags = {
            tag: file.unpack(start, f"{tiff.order}{count}{_INTEGERS[kind]}")
            for tag, kind, start, length in tiff.entries(directory)
            if tag in _WANTED
            and kind in _INTEGERS
            and 0 < (count := length // TYPE_BYTES[kind]) <= _MOST_PIECES
        }
        if _PANASONIC_DATA in tags and file.read(0, 3) == b"IIU":
            return [(tags[_PANASONIC_DATA][0], file.size)]
        for offsets, lengths in _PIECES:
            if spans := list(zip(tags.get(offsets, ()), tags.get(lengths, ()), strict=False)):
                pictures.append((tags.get(_SUBFILE_TYPE, (0,))[0] % 2 == 0, sum(tags[lengths]), spans))
        directories += filter(None, (*tags.get(_SUB_DIRECTORIES, ()), tiff.after(directory)))
    return max(pictures, key=lambda picture: picture[:2])[2] if pictures else []
