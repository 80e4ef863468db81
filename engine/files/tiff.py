"""Decoding TIFF, whose samples can be of any type."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyvips
from PIL.TiffImagePlugin import TiffImageFile

from engine.files.bitmap import Bitmap
from engine.files.floating import LINEAR
from engine.files.raster import Raster
from engine.files.tags import number
from engine.files.vips import to_array

_CIELAB, _NOT_ALPHA = "8", 0
_SHIFTS = {
    "char": 1 / 257,
    "short": 1 / 2,
    "uint": 65537,
    "int": 65537 / 2,
}  # from each type's range to 16 bits


class Tiff(Bitmap):
    loader = "tiffload_source"

    def load(self, fail_on: str = "error", **options: Any) -> pyvips.Image:
        return super().load(fail_on, unlimited=True)  # Photoshop writes the whole picture as one strip

    @property
    def _is_lab8(self) -> bool:
        """libvips refuses these."""
        lab = self.tags.image_tag("PhotometricInterpretation") == _CIELAB
        return lab and self.tags.image_tag("BitsPerSample") == "8 8 8"

    def measure(self) -> tuple[int, int]:
        if not self._is_lab8:
            return super().measure()
        with TiffImageFile(self.path) as file:
            return file.size

    def raster(self, long_edge: int | None) -> Raster:
        if self._is_lab8:
            with self.path.open("rb") as file:
                stored = np.asarray(TiffImageFile(file))  # upright already
            lab = np.dstack([stored[..., 0] / np.float32(2.55), stored[..., 1:].view(np.int8)])
            return Raster(lab, "lab")
        image = self.load()
        if image.interpretation in ("lab", "labs"):
            scales = [327.67, 256, 256] + [32767] * (image.bands - 3) if image.format == "short" else 1
            raster = replace(self.describe(image, to_array(image / scales)), model="lab")
        elif image.format in ("float", "double"):
            raster = replace(self.describe(image, to_array(image.cast("float"))), stated=LINEAR)
        elif image.format in _SHIFTS:
            raster = self.describe(image, to_array((image / _SHIFTS[image.format] + 0.5).cast("ushort")))
        else:
            raster = self.describe(image, to_array(image))
        # A scanner's infrared channel and Photoshop's saved selections are extra samples too.
        return replace(raster, has_alpha=number(self.tags.image_tag("ExtraSamples")) != _NOT_ALPHA)
