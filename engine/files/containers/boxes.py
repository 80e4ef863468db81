"""The boxes of a HEIC, an AVIF or a CR3, and the items that the first two list."""

import io
from collections.abc import Iterator

from engine.files.containers.reader import Reader, Span

_LARGEST_INDEX = 1 << 24


def boxes(file: Reader, within: Span | None = None) -> Iterator[tuple[bytes, Span]]:
    """Each one's name and content. One that is shorter than its own header has a negative length."""
    at, end = (within[0], sum(within)) if within else (0, file.size)
    while at + 8 <= end:
        (size, name), head = file.unpack(at, ">I4s"), 8
        if size == 1 and at + 16 <= file.size:
            (size,), head = file.unpack(at + 8, ">Q"), 16
        size = size or end - at
        yield name, (at + head, size - head)
        at = at + size if size >= head else end


def sound_boxes(file: Reader, within: Span | None = None) -> list[tuple[bytes, Span]]:
    return [(name, span) for name, span in boxes(file, within) if span[1] >= 0]


class ItemIndex:
    """The `meta` box, which lists a HEIF's items (ISO 14496-12 and 23008-12). Without one, there are none."""

    def __init__(self, file: Reader) -> None:
        start, length = dict(sound_boxes(file)).get(b"meta", (0, 0))
        self._data, self._at = Reader(io.BytesIO(file.read(start, min(length, _LARGEST_INDEX)))), 0
        self._parts = dict(sound_boxes(self._data, (4, self._data.size - 4)))

    def spans(self, kinds: tuple[bytes, ...], *, others: bool = False) -> list[Span]:
        """Of the items of these kinds, or of all the others. A length of zero means to the end."""
        if not self._parts.keys() >= {b"iinf", b"iloc"}:
            return []
        named = {item for item, kind in self._kinds() if kind in kinds}
        extents = sorted(self._extents(), key=lambda extent: extent[0])
        return [span for item, span in extents if (item in named) != others]

    def primary_properties(self) -> Iterator[tuple[bytes, int]]:
        """Each one's name and first byte, in the order in which they apply."""
        data, number = self._data, self._number
        primary = number(4 if self._open(self._parts[b"pitm"]) else 2)
        parts = dict(sound_boxes(data, self._parts[b"iprp"]))
        known = [(name, data.unpack(at, "B")[0]) for name, (at, _) in sound_boxes(data, parts[b"ipco"])]
        width = 2 if data.unpack(parts[b"ipma"][0] + 3, "B")[0] % 2 else 1
        item_width = 4 if self._open(parts[b"ipma"]) else 2
        for _ in range(number(4)):
            item = number(item_width)
            places = [number(width) % (1 << 8 * width - 1) for _ in range(number(1))]
            if item == primary:
                yield from (known[place - 1] for place in places if place)

    def _kinds(self) -> Iterator[tuple[int, bytes]]:
        start, length = self._parts[b"iinf"]
        head = 8 if self._open((start, length)) else 6
        for _, entry in sound_boxes(self._data, (start + head, length - head)):
            item, _protection = self._number(4 if self._open(entry) > 2 else 2), self._number(2)
            yield item, self._data.read(self._at, 4)

    def _extents(self) -> Iterator[tuple[int, Span]]:
        version, number = self._open(self._parts[b"iloc"]), self._number
        (offset_size, length_size), (base_size, index_size) = divmod(number(1), 16), divmod(number(1), 16)
        width = 4 if version > 1 else 2
        for _ in range(number(width)):
            item, is_in_file = number(width), not version or number(2) % 16 == 0
            _reference, base = number(2), number(base_size)
            for _ in range(number(2) if length_size else min(number(2), 1)):
                _index = number(index_size if version else 0)
                span = base + number(offset_size), number(length_size)
                if is_in_file:
                    yield item, span

    def _open(self, box: Span) -> int:
        """Goes to just after its version and flags, and returns the version."""
        self._at = box[0]
        return self._number(4) >> 24

    def _number(self, size: int) -> int:
        (digits,) = self._data.unpack(self._at, f"{size}s")
        self._at += size
        return int.from_bytes(digits)
