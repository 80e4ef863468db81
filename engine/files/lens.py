"""Correcting a RAW's distortion and vignetting from lensfun's database."""

import re
from functools import cache
from typing import Any

import cv2
import lensfunpy
import numpy as np

from engine.files.facts import facts_of, lens_names
from engine.files.tags import Tags, number

Frame = tuple[slice, slice]  # rows and columns

_STRIP = 128  # rows at a time: a whole photo's coordinates would outweigh its pixels
_GAIN_EDGE = 256
_LARGEST_SIDE = 32766  # of what OpenCV can remap
_LINEAR_RAW = "34892"
_ALREADY_CORRECTED = (
    "IsMergedPanorama",
    "DistortionCorrectionAlreadyApplied",
    "VignetteCorrectionAlreadyApplied",
)


def correct_lens(pixels: np.ndarray, frame: Frame, tags: Tags, *, vignetting: bool = True) -> np.ndarray:
    """The frame of these linear pixels, corrected where the lens is known. The pixels may be overwritten."""
    facts = facts_of(tags)
    height, width = pixels.shape[:2]
    if not facts.focal_length or max(height, width) > _LARGEST_SIDE or _is_corrected(tags):
        return pixels[frame]
    cameras = (
        _database().find_cameras(tags.image_tag("Make"), tags.image_tag("Model")) if facts.camera else []
    )
    lens = find_lens(cameras[0], lens_names(tags), facts.focal_length) if cameras else None
    if lens is None:
        return pixels[frame]
    crop = cameras[0].crop_factor
    stated_crop = (number(tags.photo_tag("FocalLengthIn35mmFilm")) or 0) / facts.focal_length
    if 1.15 < stated_crop / crop < 2.2:  # a full-frame camera in its APS-C mode
        crop = stated_crop

    def modifier(columns: int, rows: int, flags: int) -> Any:
        model = lensfunpy.Modifier(lens, crop, columns, rows)
        # The lens's own projection is kept: a fisheye stays a fisheye.
        model.initialize(
            facts.focal_length, facts.f_number or 8, targeom=lens.type, pixel_format=np.float32, flags=flags
        )
        return model

    gain = np.ones((max(2, round(_GAIN_EDGE * height / width)), _GAIN_EDGE, 3), np.float32)
    falloff = modifier(_GAIN_EDGE, len(gain), lensfunpy.ModifyFlags.VIGNETTING)
    if vignetting and facts.f_number and falloff.apply_color_modification(gain):
        _brighten(pixels, gain)
    return _undistort(
        pixels, frame, modifier(width, height, lensfunpy.ModifyFlags.DISTORTION | lensfunpy.ModifyFlags.SCALE)
    )


def find_lens(camera: Any, names: list[str], focal_length: float) -> Any | None:
    """lensfun's search is loose, and another lens's correction is worse than none, so a doubt gives None."""

    def reaching(lenses: list[Any]) -> list[Any]:
        return [lens for lens in lenses if 0.97 * lens.min_focal <= focal_length <= 1.03 * lens.max_focal]

    if camera.mount[:1].islower():  # lensfun's sign for a fixed lens; its other entries are converters
        lenses = reaching(_database().find_lenses(camera))
        return next((lens for lens in lenses if not re.search(r"\bwith\b|converter|macro", lens.model)), None)
    for name in names:
        if not re.search(r"[a-z]{2}", re.sub(r"mm|f/", "", name.lower())) or " or " in name:
            continue
        lenses = reaching(_database().find_lenses(camera, None, name))
        matches = [lens for lens in lenses if _identity(lens.model) == _identity(name)]
        if matches:
            return matches[0]
    return None


def _identity(name: str) -> tuple[set[float], set[str]]:
    """What tells one lens of a family from the next: its numbers, and its generation."""
    numbers = {float(text) for text in re.findall(r"\d+(?:\.\d+)?", name.replace("1:", "f/"))}
    return numbers, set(re.findall(r"\b(?:II|III|IV)\b", name))


@cache
def _database() -> Any:
    return lensfunpy.Database(load_common=False)  # the system's may be in a format that this build refuses


def _is_corrected(tags: Tags) -> bool:
    """Phones and denoisers write demosaiced DNGs that are corrected already. Adobe's say when they are."""
    if any(tags.xmp_text(f"Xmp.aux.{name}") == "True" for name in _ALREADY_CORRECTED):
        return True
    linear = any(
        key.endswith(".PhotometricInterpretation")
        and value == _LINEAR_RAW
        and tags.exif.get(key.replace("PhotometricInterpretation", "NewSubfileType"), "0") == "0"
        and tags.exif.get(key.replace("PhotometricInterpretation", "SamplesPerPixel")) == "3"
        for key, value in tags.exif.items()
    )
    return linear and bool(tags.image_tag("DNGVersion")) and "Adobe" not in tags.image_tag("Software")


def _brighten(pixels: np.ndarray, gain: np.ndarray) -> None:
    height, width = pixels.shape[:2]
    rows = cv2.resize(gain, (_GAIN_EDGE, height))
    for top in range(0, height, _STRIP):
        strip = pixels[top : top + _STRIP]
        cv2.multiply(
            strip, cv2.resize(rows[top : top + _STRIP], (width, len(strip))), strip, dtype=cv2.CV_16U
        )


def _undistort(pixels: np.ndarray, frame: Frame, modifier: Any) -> np.ndarray:
    rows, columns = frame
    result = np.empty_like(pixels[frame])
    for top in range(0, len(result), _STRIP):
        strip = result[top : top + _STRIP]
        places = modifier.apply_geometry_distortion(
            columns.start, rows.start + top, strip.shape[1], len(strip)
        )
        if places is None:
            return pixels[frame]
        cv2.remap(pixels, places, None, cv2.INTER_CUBIC, strip, cv2.BORDER_REPLICATE)
        # In linear light the cubic's undershoot would draw a dark line around every highlight.
        smooth = cv2.remap(pixels, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        cv2.max(strip, smooth - smooth // 16, strip)
    return result
