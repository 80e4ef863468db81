"""The segments of a JPEG, and the chunks of a PNG or a WebP."""

import struct
from collections.abc import Iterator

from engine.files.containers.reader import Reader

PADDING, START_OF_SCAN, END_OF_IMAGE = 0, 0xDA, b"\xff\xd9"
WEBP_PIXELS = (b"VP8 ", b"VP8L", b"ALPH", b"ANMF")
ZEROED_CHUNK = bytes(4)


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
