"""Decoding PNG, which has four ways to state its colour."""

import struct
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from engine.core.spaces import SRGB, Space
from engine.files.containers.reader import Reader
from engine.files.containers.segments import chunks
from engine.files.formats.bitmap import Bitmap
from engine.files.formats.cicp import cicp_encoding
from engine.files.formats.raster import Raster

_COLOUR_CHUNKS = (b"cICP", b"sRGB", b"gAMA", b"cHRM")


class Png(Bitmap):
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
