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
from engine.core.spaces import (
    ADOBE_RGB,
    D50,
    HEADROOM,
    PROPHOTO,
    STORED,
    display_encoding,
    scene_encoding,
    to_xyz,
)
from engine.core.turning import shrink, upright
from engine.files.formats.icc import DAMAGED_PROFILE, NeedsConversionError, colour_model, profile_encoding
from engine.files.formats.vips import to_array, to_vips
from engine.files.metadata.tags import Tags

Model = Literal["grey", "rgb", "cmyk", "lab"]

PROPHOTO_PROFILE = Path(assets.__file__).parent / "profiles" / "prophoto.icc"  # libvips wants a file
_BANDS = {"grey": 1, "rgb": 3, "cmyk": 4, "lab": 3}
_PROFILES = {"grey": (b"GRAY", b"RGB "), "rgb": (b"RGB ",), "cmyk": (b"CMYK",), "lab": ()}
_FLOAT_GAMMA = 2.4  # spends the 16 bits evenly on shadows and highlights
_MIDDLE_GREY = 0.18
_FILL_EDGE = 1024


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
    pixels = upright(three_bands(pixels), raster.orientation)
    if samples.shape[2] == bands or not raster.has_alpha:
        return Photo(pixels, encoding)
    alpha = samples[..., bands].copy()
    alpha = upright(_quantise(alpha)[..., 0] if alpha.dtype.kind == "f" else alpha, raster.orientation)
    _replace_hidden_colour(pixels, alpha)
    return Photo(pixels, encoding, alpha)


def three_bands(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if pixels.shape[2] == 1 else pixels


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
    colour = _quantise(colour) if colour.dtype.kind == "f" else colour
    model = colour_model(profile)
    colour = three_bands(colour) if model == b"RGB " else colour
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


def _quantise(samples: np.ndarray) -> np.ndarray:
    """0 to 1 as 0 to 65535."""
    return to_array((to_vips(samples) * 65535 + 0.5).cast("ushort"))


def from_float(
    samples: np.ndarray, encoding: Encoding | None, *, tagged: bool = True
) -> tuple[np.ndarray, Encoding | None]:
    """Linear light that goes well past white is an HDR photo.

    Editors tag what they write. Untagged samples come from HDR merges, which are linear and pass 1, or from
    scripts, which only rescale an sRGB picture.
    """
    step = max(1, int((samples.size / 1e6) ** 0.5))
    median, top = np.quantile(samples[::step, ::step], (0.5, 0.999))
    is_hdr = top > 1.1
    is_linear = np.abs(encoding.curve - STORED).max() < 0.01 if encoding else is_hdr and not tagged
    if not is_linear:
        return _quantise(samples), encoding
    matrix = encoding.matrix if encoding else np.eye(3)
    # Light that is mostly above 1 is in absolute units or in counts, and not relative to white.
    white = (HEADROOM if is_hdr else 1) * (median / _MIDDLE_GREY if median > 2 else 1)
    light = to_vips(samples) / float(white)
    pixels = to_array(((light > 0).ifthenelse(light, 0) ** (1 / _FLOAT_GAMMA) * 65535 + 0.5).cast("ushort"))
    if is_hdr:
        return pixels, scene_encoding(HEADROOM * STORED**_FLOAT_GAMMA, matrix)
    return pixels, display_encoding(STORED**_FLOAT_GAMMA, matrix)


def _replace_hidden_colour(pixels: np.ndarray, alpha: np.ndarray) -> None:
    """Spreads the visible colours over what lies under fully transparent pixels, in place.

    It is junk, or something that was erased: it must not sway the analysis, fringe a resized edge or leak.
    """
    if alpha.all():
        return
    visible = cv2.compare(alpha, np.zeros_like(alpha), cv2.CMP_GT)
    hidden = cv2.bitwise_not(visible)
    cv2.bitwise_xor(pixels, pixels, pixels, hidden)
    step = -(-max(alpha.shape) // _FILL_EDGE)
    fill = _spread(np.dstack([pixels[::step, ::step], visible[::step, ::step] > 0]).astype(np.float32))
    cv2.copyTo(cv2.resize(fill.round().astype(pixels.dtype), alpha.shape[::-1]), hidden, pixels)


def _spread(weighted: np.ndarray) -> np.ndarray:
    """From weighted colour and its weight, (H, W, 4), to colour everywhere: a gap takes a coarser level's."""
    colour, weight = weighted[..., :3], weighted[..., 3:]
    if weight.size == 1:
        return colour / np.maximum(weight, 1e-12)
    coarse = _spread(shrink(weighted, max(weight.shape) // 2))
    return colour + (1 - weight) * cv2.resize(coarse, weight.shape[1::-1])
