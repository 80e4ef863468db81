"""A copy in memory of the parts of a file that hold its metadata, each at its own offset.

exiv2 needs a whole file at once. Mapping the file would kill the process if another program shortened it, and
reading all of a RAW is slow, so the pixels are left as zeros that take no memory.
"""

import io
import mmap
import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import exiv2

from engine.files.containers.boxes import ItemIndex, sound_boxes
from engine.files.containers.reader import LAYOUT_ERRORS, Reader, Span
from engine.files.containers.segments import WEBP_PIXELS, chunks, segments
from engine.files.containers.tiff import Tiff

_BLOCK = 1 << 16
_DIRECTORY_TAGS = (330, 34665, 34853, 40965)  # other pictures, EXIF, GPS and interoperability
_PIXEL_CHUNKS = (b"IDAT", b"fdAT", *WEBP_PIXELS)
_MOST_DIRECTORIES, _MOST_TAGS = 64, 512  # exiv2 looks at fewer
_LARGEST_VALUE = 1 << 24  # beyond it are Photoshop's layers and a DNG's copy of its original


class _Excerpt(Reader):
    """It keeps whatever is read through it."""

    def __init__(self, file: io.BufferedReader) -> None:
        super().__init__(file)
        self.copy = mmap.mmap(-1, self.size, access=mmap.ACCESS_COPY)  # plain memory, with no file behind it
        self._read_into, self._blocks = file.readinto, set[int]()

    def keep(self, start: int, count: int) -> None:
        for block in range(start // _BLOCK, -(-min(start + count, self.size) // _BLOCK)):
            if block not in self._blocks:
                self._blocks.add(block)
                at = self._file.seek(block * _BLOCK)
                self._read_into(memoryview(self.copy)[at : at + _BLOCK])

    def read(self, start: int, count: int) -> bytes:
        self.keep(start, count)
        return self.copy[start : start + count]


def metadata_of(file: io.BufferedReader) -> mmap.mmap:
    """Raises `OSError`, or `ValueError` for an empty file."""
    excerpt = _Excerpt(file)
    with suppress(*LAYOUT_ERRORS):  # what came before the damage is still good
        for start, length in _metadata_spans(excerpt):
            excerpt.keep(start, length)
    return excerpt.copy


def _metadata_spans(file: Reader) -> Iterator[Span]:
    match file.container():
        case "jpeg":
            yield from ((start, length) for _, start, length in segments(file))
        case "png" | "webp":
            yield from (
                (at, 16 if name in _PIXEL_CHUNKS else length + 4) for name, at, length in chunks(file)
            )
        case "boxes":
            yield from (span for name, span in sound_boxes(file) if name != b"mdat")
            yield from ItemIndex(file).spans((b"Exif", b"mime"))  # a HEIF keeps its tags among the pixels
        case "raf":
            preview, _, _, _, sensor = file.unpack(84, ">5I")
            yield from ((start, length) for _, start, length in segments(file, preview))
            yield sensor, _BLOCK
        case "mrw":
            yield 8, file.unpack(4, ">I")[0]
        case "tiff":
            yield from _tag_values(file)
        case _ if exiv2.ImageFactory.getType(file.read(0, 256)) in (exiv2.ImageType.crw, exiv2.ImageType.xmp):
            yield 0, file.size


def _tag_values(file: Reader) -> Iterator[Span]:
    """A maker note is one tag's value."""
    tiff = Tiff(file)
    directories = [tiff.first]
    for directory in islice(directories, _MOST_DIRECTORIES):
        with suppress(struct.error):
            for tag, _, start, length in islice(tiff.entries(directory), _MOST_TAGS):
                if 4 < length <= _LARGEST_VALUE:
                    yield start, length
                if tag in _DIRECTORY_TAGS:
                    directories += file.unpack(start, f"{tiff.order}{min(length // 4, 16)}I")
            directories += filter(None, [tiff.after(directory)])
