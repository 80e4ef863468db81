"""A copy in memory of the parts of a file that hold its metadata, each at its own offset.

exiv2 needs a whole file at once. Mapping the file would kill the process if another program shortened it, and
reading all of a RAW is slow, so the pixels are left as zeros that take no memory.
"""

import io
import mmap
import os
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

import exiv2

_BLOCK = 1 << 16
_DIRECTORY_TAGS = (330, 34665, 34853, 40965)  # other pictures, EXIF, GPS and interoperability
_PIXEL_CHUNKS = (b"IDAT", b"fdAT", b"VP8 ", b"VP8L", b"ALPH", b"ANMF")
_MOST_DIRECTORIES, _MOST_TAGS = 64, 512  # exiv2 looks at fewer
_LARGEST_VALUE = 1 << 24  # beyond it are Photoshop's layers and a DNG's copy of its original
TIFF_TYPE_BYTES = dict(enumerate((1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8), 1))

Read = Callable[[int, int], bytes]  # from an offset, so many bytes


def metadata_of(file: io.BufferedReader) -> mmap.mmap:
    """Raises `OSError`, or `ValueError` for an empty file."""
    size = os.fstat(file.fileno()).st_size
    copy = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)  # plain memory, with no file behind it
    copied: set[int] = set()

    def read(start: int, count: int) -> bytes:
        for block in range(start // _BLOCK, -(-min(start + count, size) // _BLOCK)):
            if block not in copied:
                copied.add(block)
                at = file.seek(block * _BLOCK)
                file.readinto(memoryview(copy)[at : at + _BLOCK])
        return copy[min(start, size) : min(start + count, size)]

    with suppress(struct.error, IndexError):  # what came before the damage is still good
        _visit(read, size)
    return copy


def _visit(read: Read, size: int) -> None:
    head = read(0, 256)
    if head.startswith(b"\xff\xd8"):
        start_of_scan(read)
    elif head.startswith((b"\x89PNG", b"RIFF")):
        for name, start, length in chunks(read, is_png=head.startswith(b"\x89PNG")):
            read(start, 16 if name in _PIXEL_CHUNKS else length)
    elif head[4:8] == b"ftyp":
        _visit_boxes(read, size)
    elif head.startswith(b"FUJIFILM"):
        preview, _, _, _, sensor = struct.unpack_from(">5I", head, 84)
        start_of_scan(read, preview)
        read(sensor, _BLOCK)
    elif head.startswith(b"\0MRM"):
        read(8, int.from_bytes(head[4:8]))
    elif head.startswith((b"II", b"MM")) and head[6:14] != b"HEAPCCDR":
        _visit_directories(read, "<" if head.startswith(b"II") else ">")
    elif exiv2.ImageFactory.getType(head) in (exiv2.ImageType.crw, exiv2.ImageType.xmp):
        read(0, size)


def start_of_scan(read: Read, jpeg: int = 0) -> int | None:
    """Where a JPEG's coded picture begins. Going by segments steps over the thumbnail, which has one too."""
    at = jpeg + 2
    while len(marker := read(at, 5)) == 5:
        if marker[0] != 0xFF:
            ahead = read(at, 512)
            at += ahead.index(0xFF) if 0xFF in ahead else len(ahead)
        elif marker[1] == 0xDA:
            return at
        else:
            at += 1 if marker[1] in (0, 0xFF) else len(read(at, 2 + int.from_bytes(marker[2:4])))
    return None


def boxes(read: Read, at: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Of HEIC, AVIF and CR3: each one's name, and where its content starts and is said to end."""
    while at + 8 <= end and len(head := read(at, 16)) >= 8:
        size, start = int.from_bytes(head[:4]) or end - at, at + 8
        if size == 1:
            size, start = int.from_bytes(head[8:]), at + 16
        yield head[4:8], start, at + size
        if size < 8:
            return
        at += size


def chunks(read: Read, *, is_png: bool) -> Iterator[tuple[bytes, int, int]]:
    """Of a PNG or a WebP: each one's name, and the start and length of what follows its header."""
    at = 8 if is_png else 12
    while len(head := read(at, 8)) == 8 and any(head):
        length, name = struct.unpack(">I4s", head) if is_png else struct.unpack("<4sI", head)[::-1]
        length += 4 if is_png else length % 2
        yield name, at + 8, length
        at += 8 + length


def _visit_boxes(read: Read, size: int) -> None:
    for name, start, end in boxes(read, 0, size):
        if name != b"mdat":
            read(start, end - start)
    for start, length in items(read, size, (b"Exif", b"mime")):  # a HEIF keeps its tags among the pixels
        read(start, length)


def items(read: Read, size: int, kinds: tuple[bytes, ...]) -> Iterator[tuple[int, int]]:
    """The start and length of each piece of a HEIF's items of these kinds."""
    meta = next(
        ((start + 4, min(end, size)) for name, start, end in boxes(read, 0, size) if name == b"meta"), (0, 0)
    )
    inner = {name: (start, end) for name, start, end in boxes(read, *meta)}
    if b"iinf" not in inner or b"iloc" not in inner:
        return
    (start, end), wanted = inner[b"iinf"], set()
    for _, first, _ in boxes(read, start + (8 if read(start, 1)[0] else 6), min(end, size)):
        entry = read(first, 16)
        number_end = 8 if entry[0] > 2 else 6
        if entry[number_end + 2 : number_end + 6] in kinds:
            wanted.add(int.from_bytes(entry[4:number_end]))
    start, end = inner[b"iloc"]
    yield from (
        (at, length) for item, at, length in _extents(read(start, max(0, end - start))) if item in wanted
    )


def _extents(table: bytes) -> Iterator[tuple[int, int, int]]:
    """Each item's number, offset and length, from an `iloc` box."""
    version, stream = table[0], io.BytesIO(table[6:])
    (offset_bytes, length_bytes), (base_bytes, index_bytes) = divmod(table[4], 16), divmod(table[5], 16)

    def take(count: int) -> int:
        return int.from_bytes(stream.read(count))

    number_bytes = 4 if version > 1 else 2
    for _ in range(min(take(number_bytes), len(table))):
        item, _, base = take(number_bytes), take(4 if version else 2), take(base_bytes)
        for _ in range(take(2) if length_bytes else 0):
            take(index_bytes if version else 0)
            yield item, base + take(offset_bytes), take(length_bytes)


def _visit_directories(read: Read, order: str) -> None:
    """Of a TIFF, and of the RAWs that are built on it. A maker note is one tag's value."""
    directories = list(struct.unpack(order + "I", read(4, 4)))
    for at in islice(directories, _MOST_DIRECTORIES):
        with suppress(struct.error):
            (count,) = struct.unpack(order + "H", read(at, 2))
            table = read(at + 2, 12 * min(count, _MOST_TAGS) + 4)
            for entry in range(0, min(12 * count, len(table) - 11), 12):
                tag, kind, values, offset = struct.unpack_from(order + "HHII", table, entry)
                length = TIFF_TYPE_BYTES.get(kind, 1) * values
                value = (
                    read(offset, length) if 4 < length <= _LARGEST_VALUE else table[entry + 8 : entry + 12]
                )
                if tag in _DIRECTORY_TAGS:
                    directories += struct.unpack_from(f"{order}{min(len(value) // 4, 16)}I", value)
            directories += filter(None, struct.unpack_from(order + "I", table, 12 * count))
