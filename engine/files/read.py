"""Any photo file to a `Photo`, or to a quick, small look at it."""

import stat
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import pyvips
import rawpy

from engine.core.errors import DAMAGED, PhotoError, check_size, reason
from engine.core.film import film_curve
from engine.core.photo import Photo
from engine.core.spaces import HEADROOM, STORED, linear_to_srgb
from engine.core.turning import shrink
from engine.files.completeness import is_whole
from engine.files.formats.bitmap import Bitmap, Jpeg, Png, Webp
from engine.files.formats.heif import Heif
from engine.files.formats.tiff import open_tiff
from engine.files.kinds import Kind, kind_of
from engine.files.metadata.tags import Tags, read_tags
from engine.files.raw.decoder import Raw
from engine.files.scan import Source

Result = TypeVar("Result")
Decoder = Bitmap | Raw

_DECODERS: dict[Kind, Callable[[Path, Tags], Decoder]] = {
    "jpeg": Jpeg,
    "png": Png,
    "tiff": open_tiff,
    "webp": Webp,
    "heif": Heif,
    "raw": Raw,
}
# Pillow and pillow-heif report bad data with Python's own exceptions.
_DECODING_ERRORS = (
    *(pyvips.Error, cv2.error, rawpy.LibRawError, rawpy.NotSupportedError),
    *(np.linalg.LinAlgError, struct.error, ValueError, EOFError, SyntaxError, RuntimeError, IndexError),
)


def read_photo(path: Path, *, lens_correction: bool = True) -> Photo:
    with reading():
        return open_photo(path).decode(lens_correction=lens_correction)


def read_reduced(path: Path, long_edge: int) -> Photo:
    """Its own pixels, and no fewer than `long_edge` across, where the format can save work by shrinking."""
    with reading():
        decoder = open_photo(path)
        if isinstance(decoder, Raw):  # its draft would be the camera's JPEG
            return decoder.decode(half_size=2 * long_edge <= max(decoder.size))
        return decoder.draft(long_edge)


def read_either_half(source: Source) -> Photo:
    return from_either_half(source, read_photo)[0]


def from_either_half(source: Source, use: Callable[[Path], Result]) -> tuple[Result, PhotoError | None]:
    """A pair's other half stands in for one that cannot be read. It also returns why, if it did."""
    use = reading()(use)
    try:
        return use(source.path), None
    except PhotoError as error:
        if not source.twin:
            raise
        return use(source.twin), error


def open_photo(path: Path) -> Decoder:
    """Reads the header and the metadata, and no pixels. Call it, and what it returns, inside `reading`."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise PhotoError("it is not a file")
    with path.open("rb") as file:
        head = file.read(64)
    if not head:
        raise PhotoError("the file is empty")
    tags = read_tags(path)
    kind = kind_of(path, head, tags)
    if kind is None:
        raise PhotoError("the file is not a JPEG, PNG, TIFF, WebP, AVIF, HEIC or RAW photo")
    whole = is_whole(path, kind, tags)
    try:
        decoder = _DECODERS[kind](path, tags)
    except PhotoError as error:  # LibRaw calls some cut-off files unsupported
        raise PhotoError(str(error) if whole else DAMAGED) from error
    check_size(*decoder.size)
    if not whole:
        raise PhotoError(DAMAGED)
    return decoder


@contextmanager
def reading() -> Iterator[None]:
    """Turns whatever the decoding libraries raise into a `PhotoError`."""
    try:
        yield
    except (MemoryError, rawpy.LibRawUnsufficientMemoryError) as error:
        raise PhotoError("there is not enough memory to open it") from error
    except OSError as error:
        raise PhotoError(f"the file cannot be read: {reason(error)}" if error.errno else DAMAGED) from error
    except _DECODING_ERRORS as error:
        raise PhotoError(DAMAGED) from error


def read_preview(path: Path, long_edge: int) -> np.ndarray:
    """Upright 8-bit sRGB, (H, W, 3), never enlarged; transparency shows white. Raises `PhotoError`."""
    with reading():
        return small_srgb(open_photo(path).draft(long_edge), long_edge)


def small_srgb(photo: Photo, long_edge: int) -> np.ndarray:
    pixels = shrink(photo.pixels, long_edge)
    shown = pixels / np.float32(np.iinfo(pixels.dtype).max)
    if encoding := photo.encoding:
        light = np.interp(shown, STORED, encoding.curve) @ encoding.matrix.T
        shown = (
            film_curve(light.clip(0, HEADROOM)) if photo.scene_linear else linear_to_srgb(light.clip(0, 1))
        )
    if photo.alpha is not None:
        opacity = shrink(photo.alpha, long_edge)[..., None] / np.iinfo(photo.alpha.dtype).max
        shown = 1 + (shown - 1) * opacity
    return (shown * 255 + 0.5).astype(np.uint8)
