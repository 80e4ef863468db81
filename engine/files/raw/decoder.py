"""Decoding a RAW to linear light, with the camera's white balance and the camera's brightness."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyvips
import rawpy

from engine.core.errors import DAMAGED, PhotoError
from engine.core.photo import Photo
from engine.core.spaces import REC2020, STORED, scene_encoding
from engine.core.turning import Frame, turned, turned_frame, upright, whole_frame
from engine.files.completeness import ChangeDetector, sensor_data_is_cut
from engine.files.formats.raster import Raster, exif_encoding, three_bands, to_photo
from engine.files.formats.vips import to_array
from engine.files.metadata.facts import facts_of
from engine.files.metadata.tags import Tags
from engine.files.raw.bayer import bayer_mosaic
from engine.files.raw.demosaic import demosaic
from engine.files.raw.illuminant import illuminant_matrix
from engine.files.raw.lens import lens_of
from engine.files.raw.levels import USUAL_WHITE, measured_white, sensor_range, stated_white
from engine.files.raw.shading import correct_shading

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's, for each of LibRaw's flips
_METERING_EDGE = 256


class Raw:
    """Made from the header alone."""

    bytes_per_pixel = 20

    def __init__(self, path: Path, tags: Tags) -> None:
        self.path, self.tags, self._detector = path, tags, ChangeDetector(path)
        with self._open() as raw:
            self._sizes = raw.sizes
        self.size = self._sizes.width, self._sizes.height
        self._orientation = _ORIENTATIONS[self._sizes.flip & 7]

    def decode(
        self, *, lens_correction: bool = True, half_size: bool = False, balance: list[float] | None = None
    ) -> Photo:
        """`balance` is another frame's `camera_balance`, to be used in place of this one's."""
        white = stated_white(self.tags)
        with self._detector.unchanged(), self._open() as raw, ThreadPoolExecutor(1, "raw") as beside:
            # Unpacking takes one core, so what needs no pixels is done meanwhile.
            previewing = None if white else beside.submit(self._preview, _METERING_EDGE)
            finding = beside.submit(lens_of, self.tags) if lens_correction else None
            raw.unpack()
            if sensor_data_is_cut(raw, self.path):
                raise PhotoError(DAMAGED)
            white_count, clip_count = sensor_range(raw)
            is_even = correct_shading(raw, self.tags, clip_count)
            lens = finding.result() if finding else None
            to_illuminant = illuminant_matrix(raw, self.tags, balance)
            mosaic = None if half_size else bayer_mosaic(raw, self.path, self.tags, clip_count, balance)
            if mosaic:
                shape, ceiling, matrix = mosaic.counts.shape, mosaic.ceiling, REC2020.to_srgb
            else:
                pixels, ceiling, matrix = _develop_by_libraw(raw, clip_count, balance, half_size=half_size)
                shape = pixels.shape[:2]
            # A lens's correction draws on what lies outside the frame.
            frame = self._camera_frame(shape)
            kept = whole_frame(shape) if lens else frame
            if mosaic:
                pixels = demosaic(mosaic, kept, self._orientation)
            else:
                pixels = upright(pixels[kept], self._orientation)
        frame = turned_frame(frame, shape, self._orientation) if lens else whole_frame(pixels.shape)
        full_scale = clip_count / white_count * ceiling
        if previewing and (preview := previewing.result()) is not None:
            to_light = matrix * full_scale / 65535
            white = measured_white(pixels[frame], to_light, turned(preview, self._orientation))
        if lens:
            pixels = lens.correct(pixels, frame, vignetting=not is_even)
        brightest = full_scale * (white or USUAL_WHITE)
        encoding = scene_encoding(STORED * brightest, matrix, brightest / ceiling)
        return Photo(pixels, replace(encoding, to_illuminant=to_illuminant))

    def camera_balance(self) -> list[float] | None:
        with self._open() as raw:
            return raw.camera_whitebalance if raw.camera_whitebalance[0] > 0 else None

    def draft(self, long_edge: int) -> Photo:
        """The camera's own preview, where it is large enough."""
        preview = self._preview(long_edge)
        if preview is not None and max(preview.shape) >= min(long_edge, max(self.size)):
            return to_photo(Raster(preview, "rgb", b"", exif_encoding(self.tags), self._orientation))
        return self.decode(lens_correction=False, half_size=2 * long_edge <= max(self.size))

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
        is_turned = (width - height) * (self.size[0] * self._sizes.pixel_aspect - self.size[1]) < 0
        return pixels if bands == 3 and pixels.dtype == np.uint8 and not is_turned else None

    def _camera_frame(self, shape: tuple[int, ...]) -> Frame:
        """The part that the camera's JPEG shows; the sensor's margins can hold junk."""
        sizes, (height, width) = self._sizes, shape
        top, left = sizes.crop_top_margin - sizes.top_margin, sizes.crop_left_margin - sizes.left_margin
        bottom, right = top + sizes.crop_height, left + sizes.crop_width
        if (width, height) == self.size and 0 <= top < bottom <= height and 0 <= left < right <= width:
            return slice(top, bottom), slice(left, right)
        return whole_frame(shape)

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


def _develop_by_libraw(
    raw: Any, clip: int, balance: list[float] | None, *, half_size: bool = False
) -> tuple[np.ndarray, float, np.ndarray]:
    """For the sensors that the kernel does not take, and for half-size drafts.

    Gives pixels that lie as the sensor does, how many times `clip` their 65535 is, and their matrix to sRGB.
    """
    # Without a matrix LibRaw converts nothing, whichever space it is asked for.
    wide = raw.num_colors > 1 and (raw.color_matrix.any() or raw.rgb_xyz_matrix.any())
    # For X-Trans, LibRaw takes PPG to mean one pass of Markesteijn's method, and AHD three slow ones.
    is_x_trans = np.shape(raw.raw_pattern) == (6, 6)
    if balance and raw.num_colors == 3:
        # Where the camera has balanced the counts already, LibRaw divides only three of the gains by the
        # camera's, and then scales all by the largest. It takes a fourth of zero to be the same as green's.
        balance = [*balance[:3], 0]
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
        user_sat=clip,
        highlight_mode=rawpy.HighlightMode.Blend,
        user_flip=0,
    )
    # To clip no channel, LibRaw fits the strongest into 16 bits, which leaves white lower.
    gains = raw.auto_whitebalance[: raw.num_colors]
    return three_bands(pixels), max(gains) / max(min(gains), 0.01), REC2020.to_srgb if wide else np.eye(3)
