"""Where the picture lies in a HEIC, an AVIF or a CR3, and how the first two turn it."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from engine.core.orientation import MIRRORED_ACROSS, MIRRORED_DOWN, combined, of_quarter_turns
from engine.files.identity.spans import Span, unpack_at

_TAG_ITEMS = (b"Exif", b"mime", b"uri ")
_LARGEST_INDEX = 1 << 24


def box_spans(file: BinaryIO, size: int) -> list[Span]:
    top = dict(_boxes(file, (0, size)))
    if unpack_at(file, 8, "4s") == (b"crx ",):  # a CR3 keeps its tags out of its data box
        return [top[b"mdat"]]
    index = _Index(file, top[b"meta"])
    tags = {item for item, kind in index.kinds() if kind in _TAG_ITEMS}
    return [span for item, span in sorted(index.extents(), key=lambda pair: pair[0]) if item not in tags]


def box_orientation(file: BinaryIO, size: int) -> int:
    """As EXIF would number it."""
    orientation = 1
    for name, value in _Index(file, dict(_boxes(file, (0, size)))[b"meta"]).primary_properties():
        if name == b"irot":
            orientation = combined(orientation, of_quarter_turns(-value))
        elif name == b"imir":
            orientation = combined(orientation, MIRRORED_ACROSS if value % 2 else MIRRORED_DOWN)
    return orientation


class _Index:
    """The `meta` box, which lists a HEIF's items (ISO 14496-12 and 23008-12)."""

    def __init__(self, file: BinaryIO, meta: Span) -> None:
        file.seek(meta[0])
        self._data = io.BytesIO(content := file.read(min(meta[1], _LARGEST_INDEX)))
        self._parts = dict(_boxes(self._data, (4, len(content) - 4)))

    def kinds(self) -> Iterator[tuple[int, bytes]]:
        start, length = self._parts[b"iinf"]
        head = 8 if self._open((start, length)) else 6
        for _, entry in _boxes(self._data, (start + head, length - head)):
            item, _protection = self._number(4 if self._open(entry) > 2 else 2), self._number(2)
            yield item, self._data.read(4)

    def extents(self) -> Iterator[tuple[int, Span]]:
        version, number = self._open(self._parts[b"iloc"]), self._number
        (offset_size, length_size), (base_size, index_size) = divmod(number(1), 16), divmod(number(1), 16)
        width = 4 if version > 1 else 2
        for _ in range(number(width)):
            item, is_in_file = number(width), not version or number(2) % 16 == 0
            _reference, base = number(2), number(base_size)
            for _ in range(number(2) if length_size else min(number(2), 1)):
                _index, offset, length = (
                    number(index_size * bool(version)),
                    number(offset_size),
                    number(length_size),
                )
                if is_in_file:
                    yield item, (base + offset, length or 1 << 62)  # no length means to the end

    def primary_properties(self) -> Iterator[tuple[bytes, int]]:
        """Each one's name and first byte, in the order in which they apply."""
        primary = self._number(4 if self._open(self._parts[b"pitm"]) else 2)
        parts = dict(_boxes(self._data, self._parts[b"iprp"]))
        known = [
            (name, unpack_at(self._data, at, "B")[0]) for name, (at, _) in _boxes(self._data, parts[b"ipco"])
        ]
        width = 2 if unpack_at(self._data, parts[b"ipma"][0] + 3, "B")[0] % 2 else 1
        item_width = 4 if self._open(parts[b"ipma"]) else 2
        for _ in range(self._number(4)):
            item = self._number(item_width)
            places = [self._number(width) % (1 << 8 * width - 1) for _ in range(self._number(1))]
            if item == primary:
                yield from (known[place - 1] for place in places if place)

    def _open(self, box: Span) -> int:
        """Goes to just after its version and flags, and returns the version."""
        return unpack_at(self._data, box[0], "B3x")[0]

    def _number(self, size: int) -> int:
        return int.from_bytes(unpack_at(self._data, self._data.tell(), f"{size}s")[0])


def _boxes(file: BinaryIO, within: Span) -> Iterator[tuple[bytes, Span]]:
    at, end = within[0], sum(within)
    while at + 8 <= end:
        (size, name), head = unpack_at(file, at, ">I4s"), 8
        if size == 1:
            (size,), head = unpack_at(file, at + 8, ">Q"), 16
        if (size := size or end - at) < head:
            return
        yield name, (at + head, size - head)
        at += size
