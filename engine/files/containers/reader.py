"""Reading a file by offset, and telling how it is laid out."""

import os
import struct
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
