"""Decoding PNG, which has four ways to state its colour."""

import os
import struct
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyvips

from engine.core.spaces import SRGB, Space
from engine.files.formats.bitmap import Bitmap
from engine.files.formats.cicp import cicp_encoding
from engine.files.formats.raster import Raster


class Png(Bitmap):
    loader = "pngload_source"

    def load(self, fail_on: str = "error", **options: Any) -> pyvips.Image:
        return super().load(fail_on, unlimited=True)  # ImageMagick writes a text chunk for every EXIF tag

    def raster(self, long_edge: int | None) -> Raster:
        raster, chunks = super().raster(long_edge), _colour_chunks(self.path)
        if len(chunks.get(b"cICP", b"")) == 4:
            return replace(raster, profile=b"", stated=cicp_encoding(*chunks[b"cICP"][:2]))
        if b"sRGB" in chunks or not chunks:
            return raster
        gamma = 100_000 / (int.from_bytes(chunks.get(b"gAMA", b"")) or 45455)
        primaries = SRGB.primaries
        if len(chunks.get(b"cHRM", b"")) == 32 and all(points := struct.unpack(">8I", chunks[b"cHRM"])):
            white_x, white_y, *corners = (value / 100_000 for value in points)
            primaries = (*corners, white_x, white_y)
        # Programs write 2.2 when they mean sRGB.
        return replace(
            raster, stated=Space("", primaries, None if abs(gamma - 2.2) < 0.03 else gamma).encoding
        )


def _colour_chunks(path: Path) -> dict[bytes, bytes]:
    chunks = {}
    with path.open("rb") as file:
        file.seek(8)
        while (name := (head := file.read(8))[4:]) not in (b"IDAT", b""):
            size = int.from_bytes(head[:4])
            if name in (b"cICP", b"sRGB", b"gAMA", b"cHRM") and size <= 32:
                chunks[name], size = file.read(size), 0
            file.seek(size + 4, os.SEEK_CUR)
    return chunks
