"""Decoding JPEG, PNG and WebP, and what the other formats that libvips reads have in common with them."""

import os
import struct
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pyvips

from engine.core.photo import Photo
from engine.core.spaces import SRGB, Space
from engine.files.completeness import ChangeDetector
from engine.files.containers import Reader, chunks
from engine.files.formats.cicp import cicp_encoding
from engine.files.formats.raster import Model, Raster, exif_encoding, to_photo
from engine.files.formats.vips import to_array
from engine.files.metadata.tags import Tags, number

_COLOUR_CHUNKS = (b"cICP", b"sRGB", b"gAMA", b"cHRM")


class Bitmap:
    """Made from the header alone. An animation or a file of several pages is its first picture."""

    loader: str
    is_unlimited = False  # by libvips's guards against files that take much memory
    bytes_per_pixel = 12

    def __init__(self, path: Path, tags: Tags) -> None:
        self.path, self.tags, self._detector = path, tags, ChangeDetector(path)
        self.size = self.measure()

    def measure(self) -> tuple[int, int]:
        header = self.load()
        if header.format != "uchar" or header.bands > 3:
            self.bytes_per_pixel = 20 if header.format in ("uchar", "ushort") else 36
        return header.width, header.height

    def decode(self, *, lens_correction: bool = True, balance: list[float] | None = None) -> Photo:
        """The options apply only to a RAW."""
        return self.draft(None)

    def draft(self, long_edge: int | None) -> Photo:
        with self._detector.unchanged():
            return to_photo(self.raster(long_edge))

    def raster(self, long_edge: int | None) -> Raster:
        """No smaller than `long_edge`, where the format can save work by shrinking."""
        image = self.load()
        return self.describe(image, to_array(image))

    def load(self, fail_on: str = "error", **options: Any) -> pyvips.Image:
        if self.is_unlimited:
            options["unlimited"] = True
        loader = getattr(pyvips.Image, self.loader)
        return loader(self.source(), access="sequential", fail_on=fail_on, **options)

    def source(self) -> pyvips.Source:
        """It takes the name as it is, where a plain load reads `[1]` as options."""
        return pyvips.Source.new_from_file(os.fsencode(self.path))

    def describe(self, image: pyvips.Image, samples: np.ndarray) -> Raster:
        model: Model = "cmyk" if image.interpretation == "cmyk" else "grey" if image.bands < 3 else "rgb"
        orientation = number(self.tags.image_tag("Orientation")) or field(image, "orientation", 1)
        profile = field(image, "icc-profile-data", b"")
        return Raster(samples, model, profile, exif_encoding(self.tags), int(orientation))


class InMemory(Bitmap):
    """Given a file, these loaders map it, which kills the process if another program then shortens it."""

    @cached_property
    def _content(self) -> bytes:
        return self.path.read_bytes()

    def source(self) -> pyvips.Source:
        return pyvips.Source.new_from_memory(self._content)


class Jpeg(InMemory):
    loader = "jpegload_source"

    def raster(self, long_edge: int | None) -> Raster:
        factor = next((n for n in (8, 4, 2) if long_edge and n * long_edge <= max(self.size)), 1)
        image = self.load(shrink=factor if factor <= min(self.size) else 1)
        samples = to_array(image)
        # Where the data stops early, libjpeg warns and fills in grey. It also warns of harmless quirks in
        # many cameras' files, so warnings count only for a picture that ends in that grey.
        if set(samples[-1, -1].tolist()) <= {127, 128}:
            self.load(fail_on="warning").avg()
        return self.describe(image, samples)


class Webp(InMemory):
    loader = "webpload_source"


def field(image: pyvips.Image, name: str, default: Any) -> Any:
    return image.get(name) if image.get_typeof(name) else default


class Png(Bitmap):
    """It has four ways to state its colour."""

    loader = "pngload_source"
    is_unlimited = True  # ImageMagick writes a text chunk for every EXIF tag

    def raster(self, long_edge: int | None) -> Raster:
        raster, stated = super().raster(long_edge), _colour_chunks(self.path)
        if len(stated.get(b"cICP", b"")) == 4:
            return replace(raster, profile=b"", stated=cicp_encoding(*stated[b"cICP"][:2]))
        if b"sRGB" in stated or not stated:
            return raster
        gamma = 100_000 / (int.from_bytes(stated.get(b"gAMA", b"")) or 45455)
        primaries = SRGB.primaries
        if len(stated.get(b"cHRM", b"")) == 32 and all(points := struct.unpack(">8I", stated[b"cHRM"])):
            white_x, white_y, *corners = (value / 100_000 for value in points)
            primaries = (*corners, white_x, white_y)
        # Programs write 2.2 when they mean sRGB.
        space = Space("", primaries, None if abs(gamma - 2.2) < 0.03 else gamma)
        return replace(raster, stated=space.encoding)


def _colour_chunks(path: Path) -> dict[bytes, bytes]:
    with path.open("rb") as opened:
        header = takewhile(lambda chunk: chunk[0] != b"IDAT", chunks(file := Reader(opened)))
        return {
            name: file.read(at, size) for name, at, size in header if name in _COLOUR_CHUNKS and size <= 32
        }
