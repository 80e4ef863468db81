"""From the samples that a decoder gives, in any colour model and depth, to a `Photo`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
import pyvips

import assets
from engine.core.errors import PhotoError
from engine.core.photo import Encoding, Photo
from engine.core.spaces import ADOBE_RGB, D50, PROPHOTO, STORED, to_xyz
from engine.core.turning import upright
from engine.files.formats.alpha import replace_hidden_colour
from engine.files.formats.floating import from_float, quantise
from engine.files.formats.icc import DAMAGED_PROFILE, NeedsConversionError, colour_model, profile_encoding
from engine.files.formats.vips import to_array, to_vips
from engine.files.metadata.tags import Tags

Model = Literal["grey", "rgb", "cmyk", "lab"]

PROPHOTO_PROFILE = Path(assets.__file__).parent / "profiles" / "prophoto.icc"  # libvips wants a file
_BANDS = {"grey": 1, "rgb": 3, "cmyk": 4, "lab": 3}
_PROFILES = {"grey": (b"GRAY", b"RGB "), "rgb": (b"RGB ",), "cmyk": (b"CMYK",), "lab": ()}


@dataclass(frozen=True, eq=False)
class Raster:
    samples: np.ndarray  # (H, W, bands): colour, then alpha if there is any. Lab is float, with L up to 100.
    model: Model
    profile: bytes = b""
    stated: Encoding | None = None  # what the file says in other ways; it counts where there is no profile
    orientation: int = 1
    has_alpha: bool = True  # whether a band after the colour is transparency


def exif_encoding(tags: Tags) -> Encoding | None:
    """Cameras state Adobe RGB in EXIF, and embed no profile."""
    space, index = tags.photo_tag("ColorSpace"), tags.exif.get("Exif.Iop.InteroperabilityIndex")
    return ADOBE_RGB.encoding if space == "2" or (index == "R03" and space != "1") else None


def to_photo(raster: Raster) -> Photo:
    samples, bands = raster.samples, _BANDS[raster.model]
    if samples.dtype.kind == "f":
        samples = np.nan_to_num(samples, copy=False, posinf=1e6, neginf=0)
    pixels, encoding = _rgb(samples if samples.shape[2] == bands else samples[..., :bands].copy(), raster)
    pixels = upright(
        cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if pixels.shape[2] == 1 else pixels, raster.orientation
    )
    if samples.shape[2] == bands or not raster.has_alpha:
        return Photo(pixels, encoding)
    alpha = samples[..., bands].copy()
    alpha = upright(quantise(alpha)[..., 0] if alpha.dtype.kind == "f" else alpha, raster.orientation)
    replace_hidden_colour(pixels, alpha)
    return Photo(pixels, encoding, alpha)


def _rgb(colour: np.ndarray, raster: Raster) -> tuple[np.ndarray, Encoding | None]:
    if raster.model == "lab":
        xyz = to_vips(colour, "lab").Lab2XYZ(temp=(D50 * 100).tolist())
        light = xyz.recomb((np.linalg.inv(to_xyz(PROPHOTO.primaries)) / 100).tolist())
        return from_float(to_array(light.clamp()), Encoding(STORED, PROPHOTO.to_srgb))
    # Programs that convert a picture often leave its old profile behind.
    profile = raster.profile if colour_model(raster.profile) in _PROFILES[raster.model] else b""
    if raster.model == "cmyk":
        return _convert(colour, profile or pyvips.Image.profile_load("cmyk"))
    try:
        encoding = profile_encoding(profile) if profile else raster.stated
    except NeedsConversionError:
        return _convert(colour, profile)
    if colour.dtype.kind == "f":
        return from_float(colour, encoding, tagged=bool(profile))
    if encoding and encoding.scene_linear and colour.dtype == np.uint8:
        colour = colour * np.uint16(257)
    return colour, encoding


def _convert(colour: np.ndarray, profile: bytes) -> tuple[np.ndarray, Encoding | None]:
    """To 16-bit ProPhoto, which holds whatever a printer or a scanner can describe."""
    colour = quantise(colour) if colour.dtype.kind == "f" else colour
    model = colour_model(profile)
    if model == b"RGB " and colour.shape[2] == 1:
        colour = cv2.cvtColor(colour, cv2.COLOR_GRAY2RGB)
    grey = "grey16" if colour.dtype == np.uint16 else "b-w"
    image = to_vips(colour, {b"CMYK": "cmyk", b"GRAY": grey}.get(model)).copy()
    image.set_type(pyvips.GValue.blob_type, "icc-profile-data", profile)
    try:
        wide = image.icc_transform(
            str(PROPHOTO_PROFILE), embedded=True, intent="relative", black_point_compensation=True, depth=16
        )
        return to_array(wide), PROPHOTO.encoding
    except pyvips.Error as error:
        raise PhotoError(DAMAGED_PROFILE) from error
