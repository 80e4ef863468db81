"""Decoding a RAW to linear light, with the camera's white balance and the camera's brightness."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyvips
import rawpy

from engine.files.colour import REC2020, STORED, scene_encoding
from engine.files.completeness import mosaic_ends_blank
from engine.files.errors import DAMAGED, PhotoError
from engine.files.facts import facts_of
from engine.files.geometry import upright
from engine.files.lens import Frame, correct_lens
from engine.files.levels import USUAL_WHITE, measured_white, sensor_range, stated_white
from engine.files.raster import Raster, exif_encoding, to_photo
from engine.files.shading import correct_shading
from engine.files.tags import Tags
from engine.files.vips import to_array
from engine.photo import Photo

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's, for each of LibRaw's flips
_METERING_EDGE = 256


class Raw:
    """Made from the header alone."""

    bytes_per_pixel = 20

    def __init__(self, path: Path, tags: Tags) -> None:
        self.path, self.tags = path, tags
        with self._open() as raw:
            self._sizes = raw.sizes
        self.size = self._sizes.width, self._sizes.height
        self._orientation = _ORIENTATIONS[self._sizes.flip & 7]

    def decode(
        self, *, lens_correction: bool = True, half_size: bool = False, balance: list[float] | None = None
    ) -> Photo:
        """`balance` is another frame's `camera_balance`, to be used in place of this one's."""
        with self._open() as raw:
            raw.unpack()
            if mosaic_ends_blank(raw):
                raise PhotoError(DAMAGED)
            white_count, clip_count = sensor_range(raw)
            is_even = correct_shading(raw, self.tags, clip_count)
            # Without a matrix LibRaw converts nothing, whichever space it is asked for.
            wide = raw.num_colors > 1 and (raw.color_matrix.any() or raw.rgb_xyz_matrix.any())
            # For X-Trans, LibRaw takes PPG to mean one pass of Markesteijn's method, and AHD three slow ones.
            is_x_trans = np.shape(raw.raw_pattern) == (6, 6)
            pixels = raw.postprocess(
                demosaic_algorithm=rawpy.DemosaicAlgorithm.PPG if is_x_trans else rawpy.DemosaicAlgorithm.AHD,
                half_size=half_size,
                # Without the camera's, it would guess for each frame.
                use_camera_wb=not balance and raw.camera_whitebalance[0] > 0,
                user_wb=balance,
                output_color=rawpy.ColorSpace.Rec2020 if wide else rawpy.ColorSpace.sRGB,
                output_bps=16,
                gamma=(1, 1),
                no_auto_bright=True,
                adjust_maximum_thr=0,
                user_sat=clip_count,
                highlight_mode=rawpy.HighlightMode.Blend,
                user_flip=0,
            )
            # To clip no channel, LibRaw fits the strongest into 16 bits, which leaves white lower.
            gains = raw.auto_whitebalance[: raw.num_colors]
            full_scale = clip_count / white_count * max(gains) / max(min(gains), 0.01)
        if pixels.shape[2] == 1:
            pixels = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)
        matrix, frame = REC2020.to_srgb if wide else np.eye(3), self._camera_frame(pixels)
        white = stated_white(self.tags) or self._metered_white(pixels[frame], matrix * full_scale / 65535)
        pixels = (
            correct_lens(pixels, frame, self.tags, vignetting=not is_even)
            if lens_correction
            else pixels[frame]
        )
        return Photo(upright(pixels, self._orientation), scene_encoding(STORED * full_scale * white, matrix))

    def camera_balance(self) -> list[float] | None:
        with self._open() as raw:
            return raw.camera_whitebalance if raw.camera_whitebalance[0] > 0 else None

    def draft(self, long_edge: int) -> Photo:
        """The camera's own preview, where it is large enough."""
        preview = self._preview(long_edge)
        if preview is not None and max(preview.shape) >= min(long_edge, max(self.size)):
            return to_photo(Raster(preview, "rgb", b"", exif_encoding(self.tags), self._orientation))
        return self.decode(lens_correction=False, half_size=2 * long_edge <= max(self.size))

    def _metered_white(self, pixels: np.ndarray, to_light: np.ndarray) -> float:
        preview = self._preview(_METERING_EDGE)
        return USUAL_WHITE if preview is None else measured_white(pixels, to_light, preview)

    def _preview(self, long_edge: int) -> np.ndarray | None:
        """8-bit RGB, lying as the sensor does."""
        try:
            with self._open() as raw:
                preview = raw.extract_thumb()
            pixels = preview.data
            if preview.format == rawpy.ThumbFormat.JPEG:
                small = pyvips.Image.thumbnail_buffer(
                    pixels, long_edge, size="down", no_rotate=True, fail_on="error"
                )
                pixels = to_array(small.colourspace("srgb"))
        except (PhotoError, rawpy.LibRawError, pyvips.Error, NotImplementedError):
            return None
        height, width, bands = pixels.shape
        turned = (width - height) * (self.size[0] * self._sizes.pixel_aspect - self.size[1]) < 0
        return pixels if bands == 3 and pixels.dtype == np.uint8 and not turned else None

    def _camera_frame(self, pixels: np.ndarray) -> Frame:
        """The part that the camera's JPEG shows; the sensor's margins can hold junk."""
        sizes, (height, width) = self._sizes, pixels.shape[:2]
        top, left = sizes.crop_top_margin - sizes.top_margin, sizes.crop_left_margin - sizes.left_margin
        bottom, right = top + sizes.crop_height, left + sizes.crop_width
        if (width, height) == self.size and 0 <= top < bottom <= height and 0 <= left < right <= width:
            return slice(top, bottom), slice(left, right)
        return slice(0, height), slice(0, width)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        with rawpy.RawPy() as raw:
            try:
                try:
                    raw.open_file(str(self.path))
                except UnicodeEncodeError:  # rawpy takes only names that are valid UTF-8
                    with self.path.open("rb") as file:
                        raw.open_buffer(file)
                yield raw
            except (rawpy.LibRawFileUnsupportedError, rawpy.LibRawNotImplementedError) as error:
                if camera := facts_of(self.tags).camera:
                    raise PhotoError(f"this kind of RAW, from the {camera}, is not supported") from error
                raise PhotoError(f"{DAMAGED}, or is a kind of RAW that is not supported") from error
