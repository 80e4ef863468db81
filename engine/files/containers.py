"""The parts that files are built of: JPEG segments, PNG and WebP chunks, TIFF directories and ISO boxes."""

import io
import os
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO, Literal

Span = tuple[int, int]  # a start and a length, in bytes
Container = Literal["jpeg", "png", "webp", "boxes", "raf", "mrw", "crw", "tiff"]

LAYOUT_ERRORS = (struct.error, LookupError, ValueError, OverflowError)  # from walking a damaged file
_SIGNATURES: dict[Container, tuple[int, bytes | tuple[bytes, ...]]] = {
    "jpeg": (0, b"\xff\xd8"),
    "png": (0, b"\x89PNG"),
    "webp": (8, b"WEBP"),
    "boxes": (4, b"ftyp"),  # HEIC, AVIF and CR3
    "raf": (0, b"FUJIFILM"),
    "mrw": (0, b"\0MRM"),
    "crw": (6, b"HEAPCCDR"),
    "tiff": (0, (b"II", b"MM")),  # and the many RAWs that are built on it
}
PADDING, START_OF_SCAN, END_OF_IMAGE = 0, 0xDA, b"\xff\xd9"
WEBP_PIXELS = (b"VP8 ", b"VP8L", b"ALPH", b"ANMF")
ZEROED_CHUNK = bytes(4)
TYPE_BYTES = dict(enumerate((1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8), 1))
_MOST_TAGS = 4096
_LARGEST_INDEX = 1 << 24


class Reader:
    """A damaged file can state any offset or length, so a read gives only what is there."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.size = file, file.seek(0, os.SEEK_END)

    def read(self, start: int, count: int) -> bytes:
        at = self._file.seek(min(start, self.size))
        return self._file.read(min(count, self.size - at))

    def unpack(self, start: int, form: str) -> tuple[Any, ...]:
        """Raises `struct.error` past the end of the file."""
        return struct.unpack(form, self.read(start, struct.calcsize(form)))

    def container(self) -> Container | None:
        head = self.read(0, 16)
        return next((name for name, (at, sign) in _SIGNATURES.items() if head.startswith(sign, at)), None)


def segments(file: Reader, jpeg: int = 0) -> Iterator[tuple[int, int, int]]:
    """Each one's marker, start and length, as far as the first scan. A thumbnail's own are stepped over."""
    at, marker = jpeg + 2, PADDING
    while marker != START_OF_SCAN and len(head := file.read(at, 4)) == 4:
        if head[0] == 0xFF and head[1] not in (0, 0xFF):
            marker, length = head[1], 2 + int.from_bytes(head[2:])
        else:
            marker, length = PADDING, len(file.read(at, 512).partition(b"\xff")[0]) or 1
        yield marker, at, length
        at += length


def start_of_scan(file: Reader) -> int | None:
    return next((at for marker, at, _ in segments(file) if marker == START_OF_SCAN), None)


def jpeg_picture(file: Reader) -> bytes:
    """The coded picture, without the metadata before it or a phone's video after it. Empty if cut off."""
    start = start_of_scan(file)
    picture, end, _ = (file.read(start, file.size) if start else b"").partition(END_OF_IMAGE)
    return picture if end else b""


def chunks(file: Reader) -> Iterator[tuple[bytes, int, int]]:
    """Each one's name, and the start and length of its content."""
    is_png = file.container() == "png"
    at, name = 8 if is_png else 12, b""
    while name != ZEROED_CHUNK and len(head := file.read(at, 8)) == 8:
        length, name = struct.unpack(">I4s", head) if is_png else struct.unpack("<4sI", head)[::-1]
        yield name, at + 8, length
        at += 8 + length + (4 if is_png else length % 2)  # a checksum, or padding


class Tiff:
    """Also a BigTIFF, or a RAW that is built on one. Raises `struct.error` where the file ends too soon."""

    def __init__(self, file: Reader) -> None:
        self.order = "<" if file.read(0, 2) == b"II" else ">"
        is_big = file.unpack(2, self.order + "H") == (43,)
        self._file, (self._word, self._counter) = file, "QQ" if is_big else "IH"
        self._width = 8 if is_big else 4
        self._entry = struct.Struct(f"{self.order}HH2{self._word}")
        (self.first,) = file.unpack(self._width, self.order + self._word)

    def entries(self, directory: int) -> Iterator[tuple[int, int, int, int]]:
        """Each one's tag and type, and the start and length of its value."""
        start, end = self._table(directory)
        table = self._file.read(start, end - start)
        for at in range(0, end - start, self._entry.size):
            tag, kind, count, offset = self._entry.unpack_from(table, at)
            length = TYPE_BYTES.get(kind, 1) * count
            yield tag, kind, offset if length > self._width else start + at + 4 + self._width, length

    def after(self, directory: int) -> int:
        """The next directory, or zero."""
        return self._file.unpack(self._table(directory)[1], self.order + self._word)[0]

    def _table(self, directory: int) -> tuple[int, int]:
        (count,) = self._file.unpack(directory, self.order + self._counter)
        start = directory + struct.calcsize(self._counter)
        return start, start + self._entry.size * min(count, _MOST_TAGS)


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
