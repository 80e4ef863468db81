"""The directories of a TIFF, a BigTIFF, or one of the many RAWs that are built on them."""

import struct
from collections.abc import Iterator

from engine.files.containers.reader import Reader

TYPE_BYTES = dict(enumerate((1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8), 1))
_MOST_TAGS = 4096


class Tiff:
    """Raises `struct.error` where the file ends too soon."""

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
