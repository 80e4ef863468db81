"""A copy in memory of the parts of a file that hold its metadata, each at its own offset.

exiv2 needs a whole file at once. Mapping the file would kill the process if another program shortened it, and
reading all of a RAW is slow, so the pixels are left as zeros that take no memory.
"""

import io
import mmap
import struct
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import BinaryIO

import exiv2
import numpy as np
from PIL import Image

from engine.files.containers import (
    LAYOUT_ERRORS,
    WEBP_PIXELS,
    ItemIndex,
    Reader,
    Span,
    Tiff,
    chunks,
    segments,
    sound_boxes,
)

_BLOCK = 1 << 16
_DIRECTORY_TAGS = (330, 34665, 34853, 40965)  # other pictures, EXIF, GPS and interoperability
_PIXEL_CHUNKS = (b"IDAT", b"fdAT", *WEBP_PIXELS)
_MOST_DIRECTORIES, _MOST_TAGS = 64, 512  # exiv2 looks at fewer
_LARGEST_VALUE = 1 << 24  # beyond it are Photoshop's layers and a DNG's copy of its original
BIGTIFF_HEADS = (b"II+\0", b"MM\0+")

_STRIPS = {273: "Exif.Image.StripOffsets", 279: "Exif.Image.StripByteCounts"}
_POINTERS = (*_STRIPS, 330)  # to strips and to other pictures, which Pillow would try to move

warnings.filterwarnings("ignore", module=r"PIL\.TiffImagePlugin")  # a bad file gets one line, which is ours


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


def as_classic_tiff(file: BinaryIO) -> tuple[bytes, dict[str, str]]:
    """A TIFF that has the first picture's tags and no pixels, and the tags that say where the pixels lie.

    exiv2 cannot read a BigTIFF. Raises `ValueError` if they are damaged.
    """
    head, exif = file.read(16), Image.Exif()
    exif.bigtiff, exif.endian = True, "<" if head.startswith(b"II") else ">"
    try:
        exif.load_from_fp(file, struct.unpack(exif.endian + "Q", head[8:])[0])
        strips = {key: " ".join(map(str, np.ravel(exif.get(tag, ())))) for tag, key in _STRIPS.items()}
        for tag in _POINTERS:
            exif.pop(tag, None)
        for tag, value in exif.items():
            if isinstance(value, str) and not value.isascii():  # Pillow reads Latin-1, and writes only ASCII
                exif[tag] = value.encode("latin-1")
        exif.bigtiff = False
        return exif.tobytes().removeprefix(b"Exif\0\0"), strips
    except (struct.error, TypeError, AttributeError, SyntaxError) as error:
        raise ValueError("damaged tags") from error
