"""Correcting a RAW's distortion and vignetting from lensfun's database."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import lensfunpy
import numpy as np

from engine.backends.cpu.kernels.calling import Buffer, kernel
from engine.core.threads import spans, spread
from engine.core.turning import Frame
from engine.files.metadata.facts import facts_of, lens_names
from engine.files.metadata.tags import Tags, number

_GAIN_EDGE = 256
_LARGEST_SIDE = 32766  # of what OpenCV can remap
_LINEAR_RAW = "34892"
_ALREADY_CORRECTED = (
    "IsMergedPanorama",
    "DistortionCorrectionAlreadyApplied",
    "VignetteCorrectionAlreadyApplied",
)
GRID_STEP = 32
SMALLEST_SIDE = 6
_RUN = 64  # pixels of a row that the kernel takes at once
_STRIP = 128


@dataclass(frozen=True)
class Lens:
    """A lens that lensfun knows, as it was set for one photo."""

    entry: Any
    crop: float
    focal_length: float
    f_number: float | None

    def correct(self, pixels: np.ndarray, frame: Frame, *, vignetting: bool = True) -> np.ndarray:
        """The frame of these linear pixels, which show the whole sensor."""
        (height, width), (rows, columns) = pixels.shape[:2], frame
        if min(height, width) < SMALLEST_SIDE or max(height, width) > _LARGEST_SIDE:
            return np.ascontiguousarray(pixels[frame])
        places = self._places(width, height, frame)
        falloff = self._falloff(width, height) if vignetting else None
        if places is None and falloff is None:
            return np.ascontiguousarray(pixels[frame])
        if places is None:
            grid = np.meshgrid(np.arange(width)[columns], grid_rows(rows))
            places = np.dstack(grid).astype(np.float32)
        across, down = cv2.split(places)
        gains = np.ones_like(across)
        if falloff is not None:
            in_map = (
                (across + 0.5) * (falloff.shape[1] / width) - 0.5,
                (down + 0.5) * (len(falloff) / height) - 0.5,
            )
            cv2.remap(falloff, *in_map, cv2.INTER_LINEAR, gains, cv2.BORDER_REPLICATE)
        return warp(pixels, across, down, gains, rows.stop - rows.start)

    def _places(self, width: int, height: int, frame: Frame) -> np.ndarray | None:
        """Where the pixels of the grid's rows come from: lensfun is slow, and distortion is smooth."""
        rows, columns = frame
        model = self._model(width, height, lensfunpy.ModifyFlags.DISTORTION | lensfunpy.ModifyFlags.SCALE)
        lines = [
            model.apply_geometry_distortion(columns.start, row, columns.stop - columns.start, 1)
            for row in grid_rows(rows)
        ]
        return None if lines[0] is None else np.concatenate(lines)

    def _falloff(self, width: int, height: int) -> np.ndarray | None:
        """A small map of the gain that undoes the vignetting."""
        rows, columns = (max(2, round(_GAIN_EDGE * side / max(width, height))) for side in (height, width))
        gain = np.ones((rows, columns, 3), np.float32)
        model = self._model(columns, rows, lensfunpy.ModifyFlags.VIGNETTING)
        return gain[..., 1].copy() if self.f_number and model.apply_color_modification(gain) else None

    def _model(self, width: int, height: int, flags: int) -> Any:
        model = lensfunpy.Modifier(self.entry, self.crop, width, height)
        # The lens's own projection is kept: a fisheye stays a fisheye.
        options = {"targeom": self.entry.type, "pixel_format": np.float32, "flags": flags}
        model.initialize(self.focal_length, self.f_number or 8, **options)
        return model


def lens_of(tags: Tags) -> Lens | None:
    """None where it is not known, or the picture is corrected already."""
    facts = facts_of(tags)
    if not facts.focal_length or not facts.camera or _is_corrected(tags):
        return None
    cameras = _database().find_cameras(tags.image_tag("Make"), tags.image_tag("Model"))
    entry = find_lens(cameras[0], lens_names(tags), facts.focal_length) if cameras else None
    if entry is None:
        return None
    crop = cameras[0].crop_factor
    stated_crop = (number(tags.photo_tag("FocalLengthIn35mmFilm")) or 0) / facts.focal_length
    if 1.15 < stated_crop / crop < 2.2:  # a full-frame camera in its APS-C mode
        crop = stated_crop
    return Lens(entry, crop, facts.focal_length, facts.f_number)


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
        if matches := [lens for lens in lenses if _identity(lens.model) == _identity(name)]:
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
        value == _LINEAR_RAW
        and tags.exif.get(f"{directory}NewSubfileType", "0") == "0"
        and tags.exif.get(f"{directory}SamplesPerPixel") == "3"
        for directory, value in tags.in_every_directory("PhotometricInterpretation").items()
    )
    return linear and bool(tags.image_tag("DNGVersion")) and "Adobe" not in tags.image_tag("Software")


def grid_rows(rows: slice) -> list[int]:
    """Every GRID_STEP-th, and then the last."""
    return [*range(rows.start, rows.stop, GRID_STEP), rows.stop - 1]


def warp(
    pixels: np.ndarray, across: np.ndarray, down: np.ndarray, gains: np.ndarray, height: int
) -> np.ndarray:
    """Resamples 16-bit linear pixels along a smooth map, with a gain, in one pass.

    The grids give each pixel's origin and gain, for the result's `grid_rows`.
    A place outside the picture is its nearest edge.
    """
    lines, width = across.shape
    fits = across.shape == down.shape == gains.shape and lines == len(grid_rows(slice(0, height)))
    if not fits or min(pixels.shape[:2]) < SMALLEST_SIDE or pixels.shape[2] != 3 or pixels.dtype != np.uint16:
        raise ValueError("the pixels or their grids have the wrong shape")
    result = np.empty((height, max(width, _RUN), 3), np.uint16)
    grids = [Buffer(_evenly_spaced(grid, height, result.shape[1])) for grid in (across, down, gains)]
    run, source = kernel("warp:define", _RUN, GRID_STEP), Buffer(pixels.ravel())
    spread(
        lambda rows: run(source, pixels.shape[1], len(pixels), *grids, Buffer(result[rows], rows.start)),
        spans(height, _STRIP),
    )
    return np.ascontiguousarray(result[:, :width])


def _evenly_spaced(grid: np.ndarray, height: int, width: int) -> np.ndarray:
    """With its last row carried on to a whole step, and only numbers: NaN has no nearest edge."""
    even = np.zeros((len(grid), width), np.float32)
    even[:, : grid.shape[1]] = np.nan_to_num(grid).clip(-1e6, 1e6)
    even[-1] = even[-2] + (even[-1] - even[-2]) * (GRID_STEP / max((height - 1) % GRID_STEP, 1))
    return even
