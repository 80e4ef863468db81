"""Decoding HEIC and AVIF. libheif turns the picture as the container says, so EXIF's turn is not used."""

from contextlib import suppress
from typing import Any

import numpy as np
import pillow_heif

from engine.core.errors import DAMAGED, PhotoError
from engine.files.completeness import has_empty_tile
from engine.files.formats.bitmap import Bitmap, field
from engine.files.formats.cicp import cicp_encoding
from engine.files.formats.raster import Raster, exif_encoding
from engine.files.formats.vips import to_array, to_vips


class Heif(Bitmap):
    loader = "heifload_source"
    is_unlimited = True

    def measure(self) -> tuple[int, int]:
        with self.path.open("rb") as file:
            self._is_avif = b"avif" in (head := file.read(64)) or b"avis" in head  # any of its brands
            self._file = pillow_heif.open_heif(file, convert_hdr_to_8bit=False)
        self.bytes_per_pixel = 12 if self._file.mode == "RGB" else 20
        return self._file.size

    def raster(self, long_edge: int | None) -> Raster:
        picture = self._file[self._file.primary_index]
        info = picture.info
        # pillow-heif reads every header and decodes only HEVC; libvips decodes only AV1.
        if self._is_avif:
            image = self.load()
            samples = to_array(image)
            if (depth := field(image, "bits-per-sample", 8)) > 8:
                samples = _full_range(samples, depth)
        else:
            samples = np.atleast_3d(_decode_smallest(picture, long_edge))
            if "tiling" in info and has_empty_tile(samples):
                raise PhotoError(DAMAGED)
            if samples.dtype == np.uint16:
                samples = _full_range(samples, info["bit_depth"])
        if picture.premultiplied_alpha:
            image = to_vips(samples)
            samples = to_array(image.unpremultiply().cast(image.format))
        stated = exif_encoding(self.tags)
        if codes := info.get("nclx_profile"):
            stated = cicp_encoding(codes["color_primaries"], codes["transfer_characteristics"])
        profile = info.get("icc_profile", b"")
        return Raster(samples, "grey" if samples.shape[2] < 3 else "rgb", profile, stated)


def _full_range(samples: np.ndarray, depth: int) -> np.ndarray:
    """The decoders only shift the bits up, which leaves white short of white."""
    filled = samples >> depth
    filled |= samples
    return filled


def _decode_smallest(picture: Any, long_edge: int | None) -> np.ndarray:
    """The picture, or a thumbnail of it that is large enough and has its shape."""
    count = len(picture.info["thumbnails"]) if long_edge and not picture.has_alpha else 0
    shape = picture.size[0] / picture.size[1]
    for small in sorted(map(picture.get_thumbnail, range(count)), key=lambda small: small.size):
        alike = small.mode == picture.mode and abs(small.size[0] / small.size[1] / shape - 1) < 0.02
        if alike and max(small.size) >= long_edge:
            with suppress(ValueError):  # libheif refuses some of Sony's
                return np.asarray(small)
    return np.asarray(picture)
