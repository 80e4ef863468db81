"""Decoding TIFF, whose samples can be of any type."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL.TiffImagePlugin import TiffImageFile

from engine.core.errors import DAMAGED, PhotoError
from engine.files.formats.bitmap import Bitmap
from engine.files.formats.raster import Raster
from engine.files.formats.vips import to_array
from engine.files.metadata.tags import Tags, number

_CIELAB, _NOT_ALPHA = "8", 0
_UNSUPPORTED = {"6": "old-style JPEG", "34712": "JPEG 2000", "34887": "LERC", "34925": "LZMA"}
_UNSUPPORTED |= {"50000": "Zstandard", "50002": "JPEG XL", "52546": "JPEG XL"}
_TO_16_BITS = {"char": 65535 / 127, "short": 65535 / 32767, "uint": 1 / 65537, "int": 2 / 65537}


def open_tiff(path: Path, tags: Tags) -> Bitmap:
    if name := _UNSUPPORTED.get(tags.image_tag("Compression")):
        raise PhotoError(f"TIFF with {name} compression is not supported; save it with ZIP or LZW")
    bits = tags.image_tag("BitsPerSample")
    if bits == "8 8 8" and tags.image_tag("PhotometricInterpretation") == _CIELAB:
        return _Lab8(path, tags)
    if number(bits) == 24:
        raise PhotoError("TIFF with 24 bits a channel is not supported; save it with 16 or 32")
    return _RareDepth(path, tags) if number(bits) in (10, 12, 14, 64) else _Tiff(path, tags)


class _Tiff(Bitmap):
    loader = "tiffload_source"
    is_unlimited = True  # Photoshop writes the whole picture as one strip

    def raster(self, long_edge: int | None) -> Raster:
        image = self.load()
        if image.interpretation in ("lab", "labs"):
            raster = replace(self.describe(image, _lab(to_array(image))), model="lab")
        elif image.format in _TO_16_BITS:
            raster = self.describe(image, to_array((image * _TO_16_BITS[image.format] + 0.5).cast("ushort")))
        else:
            raster = self.describe(image, to_array(image))
        # A scanner's infrared channel and Photoshop's saved selections are extra samples too.
        return replace(raster, has_alpha=number(self.tags.image_tag("ExtraSamples")) != _NOT_ALPHA)


class _BeyondLibvips(Bitmap):
    """The libraries that read these turn them upright themselves."""

    bytes_per_pixel = 60

    def measure(self) -> tuple[int, int]:
        return int(self.tags.image_tag("ImageWidth")), int(self.tags.image_tag("ImageLength"))


class _Lab8(_BeyondLibvips):
    def raster(self, long_edge: int | None) -> Raster:
        stored = np.asarray(TiffImageFile(io.BytesIO(self.path.read_bytes())))  # libtiff would map a file
        return Raster(np.dstack([stored[..., 0] / np.float32(2.55), stored[..., 1:].view(np.int8)]), "lab")


class _RareDepth(_BeyondLibvips):
    """10, 12 and 14 bits, and 64-bit float."""

    def raster(self, long_edge: int | None) -> Raster:
        stored: Any = cv2.imdecode(np.fromfile(self.path, np.uint8), cv2.IMREAD_UNCHANGED)
        if stored is None:
            raise PhotoError(DAMAGED)
        if stored.dtype == np.uint16:
            stored |= stored >> int(self.tags.image_tag("BitsPerSample").split()[0])  # so that white is white
        samples = np.atleast_3d(stored.astype(np.float32) if stored.dtype == np.float64 else stored)
        if is_colour := samples.shape[2] >= 3:
            samples[..., :3] = samples[..., 2::-1]
        return Raster(samples, "rgb" if is_colour else "grey", self.tags.blob("InterColorProfile"))


def _lab(stored: np.ndarray) -> np.ndarray:
    """From libvips's signed 16 bits, in which alpha is really unsigned."""
    if stored.dtype != np.int16:
        return stored
    colour = stored[..., :3] / np.array([327.67, 256, 256], np.float32)
    return np.dstack([colour, stored[..., 3:].view(np.uint16) / np.float32(65535)])
