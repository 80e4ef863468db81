"""Where the picture lies in a TIFF, or in one of the many RAWs that are built on it."""

from collections.abc import Iterator
from typing import BinaryIO

from engine.files.identity.spans import Span, unpack_at

Directory = dict[int, tuple[int, ...]]

_SUBFILE_TYPE, _SUB_DIRECTORIES, _PANASONIC_DATA = 254, 330, 280
_PIECES = ((273, 279), (324, 325))  # the offsets and lengths of strips, and of tiles
_WANTED = {_SUBFILE_TYPE, _SUB_DIRECTORIES, _PANASONIC_DATA, *(tag for pair in _PIECES for tag in pair)}
_INTEGERS = {3: ("H", 2), 4: ("I", 4), 13: ("I", 4), 16: ("Q", 8), 18: ("Q", 8)}
_MOST_DIRECTORIES, _MOST_TAGS, _MOST_PIECES = 32, 4096, 1 << 20


def tiff_spans(file: BinaryIO, size: int) -> list[Span]:
    """Of the largest picture that is not a preview, since other programs replace those."""
    pictures = []
    for tags in directories(file):
        if unpack_at(file, 0, "3s") == (b"IIU",) and _PANASONIC_DATA in tags:
            return [(tags[_PANASONIC_DATA][0], size)]
        for offsets, lengths in _PIECES:
            if spans := list(zip(tags.get(offsets, ()), tags.get(lengths, ()), strict=False)):
                pictures.append((tags.get(_SUBFILE_TYPE, (0,))[0] % 2 == 0, sum(tags[lengths]), spans))
    return max(pictures, key=lambda picture: picture[:2])[2] if pictures else []


def directories(file: BinaryIO) -> Iterator[Directory]:
    order = "<" if unpack_at(file, 0, "2s") == (b"II",) else ">"
    is_big = unpack_at(file, 2, order + "H") == (43,)
    word, width, counter, head = ("Q", 8, "Q", 8) if is_big else ("I", 4, "H", 2)
    waiting, entry_size = list(unpack_at(file, width, order + word)), 4 + 2 * width
    for _ in range(_MOST_DIRECTORIES):
        if not waiting:
            return
        start, tags = waiting.pop(0), {}
        (count,) = unpack_at(file, start, order + counter)
        end = start + head + entry_size * min(count, _MOST_TAGS)
        for at in range(start + head, end, entry_size):
            tag, kind, length, offset = unpack_at(file, at, f"{order}HH2{word}")
            if tag in _WANTED and kind in _INTEGERS and 0 < length <= _MOST_PIECES:
                letter, each = _INTEGERS[kind]
                place = at + 4 + width if length * each <= width else offset
                tags[tag] = unpack_at(file, place, f"{order}{length}{letter}")
        yield tags
        waiting += filter(None, (*tags.get(_SUB_DIRECTORIES, ()), *unpack_at(file, end, order + word)))
