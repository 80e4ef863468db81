"""Decoding a RAW to linear light, with the camera's white balance and no gain that depends on the scene."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyvips
import rawpy

from engine.files.colour import REC2020, STORED, scene_encoding
from engine.files.errors import DAMAGED, PhotoError
from engine.files.facts import facts_of
from engine.files.geometry import upright
from engine.files.lens import Frame, correct_lens
from engine.files.levels import exposure_gain, sensor_range
from engine.files.raster import Model, Raster, exif_encoding, to_photo
from engine.files.tags import Tags
from engine.files.vips import to_array
from engine.photo import Photo

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's, for each of LibRaw's flips


class Raw:
    bytes_per_pixel = 20

    def __init__(self, path: Path, tags: Tags) -> None:
        self.path, self.tags = path, tags
        if _data_end(tags) > path.stat().st_size:
            raise PhotoError(DAMAGED)
        with self._open() as raw:
            sizes = raw.sizes
        self.size = sizes.width, sizes.height
        self._orientation = _ORIENTATIONS[sizes.flip & 7]

    def decode(self, *, lens_correction: bool = True, half_size: bool = False) -> Photo:
        with self._open() as raw:
            raw.unpack()
            sizes = raw.sizes
            white, clip = sensor_range(raw)
            # Without a matrix LibRaw converts nothing, whichever space it is asked for.
            wide = raw.num_colors > 1 and (raw.color_matrix.any() or raw.rgb_xyz_matrix.any())
            pixels = raw.postprocess(
                demosaic_algorithm=rawpy.DemosaicAlgorithm.AHD,
                half_size=half_size,
                use_camera_wb=raw.camera_whitebalance[0] > 0,  # otherwise it would guess for each frame
                output_color=rawpy.ColorSpace.Rec2020 if wide else rawpy.ColorSpace.sRGB,
                output_bps=16,
                gamma=(1, 1),
                no_auto_bright=True,
                adjust_maximum_thr=0,
                user_sat=clip,
                highlight_mode=rawpy.HighlightMode.Blend,
                user_flip=0,
            )
            # To clip no channel, LibRaw scales the strongest to fit, which leaves white lower by this much.
            balance = raw.auto_whitebalance
            gain = exposure_gain(self.tags) * clip / white * max(balance) / min(balance)
        if pixels.shape[2] == 1:
            pixels = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)
        frame = _camera_frame(sizes, pixels)
        corrected = correct_lens(pixels, frame, self.tags) if lens_correction else None
        pixels = upright(pixels[frame] if corrected is None else corrected, self._orientation)
        return Photo(pixels, scene_encoding(STORED * gain, REC2020.to_srgb if wide else np.eye(3)))

    def draft(self, long_edge: int) -> Photo:
        """The camera's own preview where it is large enough."""
        try:
            with self._open() as raw:
                preview = raw.extract_thumb()
            samples = preview.data
            if preview.format == rawpy.ThumbFormat.JPEG:
                image = pyvips.Image.thumbnail_buffer(
                    samples, long_edge, size="down", no_rotate=True, fail_on="error"
                )
                samples = to_array(image)
        except (PhotoError, rawpy.LibRawError, pyvips.Error, NotImplementedError):
            samples = np.zeros((1, 1, 3))
        height, width, bands = samples.shape
        # A preview of another shape has black bars, or was turned or cropped by an editor.
        same_shape = abs(width / height * self.size[1] / self.size[0] - 1) < 0.05
        if not same_shape or max(width, height) < min(long_edge, max(self.size)) or width == 1:
            return self.decode(lens_correction=False, half_size=2 * long_edge <= max(self.size))
        model: Model = "grey" if bands == 1 else "rgb"
        return to_photo(Raster(samples, model, b"", exif_encoding(self.tags), self._orientation))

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
                raise PhotoError(
                    "the file is not a supported kind of RAW, or its header is damaged"
                ) from error


def _data_end(tags: Tags) -> int:
    """Where the last strip or tile ends. Some of LibRaw's decoders run off a file's end without a word."""
    ends = [0]
    for key, offsets in tags.exif.items():
        if key.endswith((".StripOffsets", ".TileOffsets")):
            counts = tags.exif.get(key.replace("Offsets", "ByteCounts"), "")
            pairs = zip(offsets.split(), counts.split(), strict=False)
            ends += [int(start) + int(count) for start, count in pairs if (start + count).isdecimal()]
    return max(ends)


def _camera_frame(sizes: Any, pixels: np.ndarray) -> Frame:
    """The part that the camera's JPEG shows; the sensor's margins can hold junk."""
    height, width = pixels.shape[:2]
    top, left = sizes.crop_top_margin - sizes.top_margin, sizes.crop_left_margin - sizes.left_margin
    bottom, right = top + sizes.crop_height, left + sizes.crop_width
    unscaled = (height, width) == (sizes.height, sizes.width)
    if unscaled and 0 <= top < bottom <= height and 0 <= left < right <= width:
        return slice(top, bottom), slice(left, right)
    return slice(0, height), slice(0, width)
