"""What the readers of each container share."""

import struct
from typing import Any, BinaryIO

Span = tuple[int, int]  # a start and a length, in bytes


def unpack_at(file: BinaryIO, at: int, form: str) -> tuple[Any, ...]:
    """Raises `struct.error` past the end of the file."""
    file.seek(at)
    return struct.unpack(form, file.read(struct.calcsize(form)))
