"""Converts finished pixels to the display's own colours."""

import io
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, product

import numpy as np
from PIL import Image, ImageCms

from engine.core.photo import OutputSpace

Conversion = Callable[[np.ndarray], np.ndarray]
_WIDE = "p3"  # what the canvas is rendered in, so that a wide display shows colours beyond sRGB


class ProfileError(Exception):
    """The bytes are not a profile that a display can have."""


@dataclass(frozen=True, eq=False)
class Display:
    """By default an sRGB display, which needs no conversion."""

    space: OutputSpace | None = None
    from_space: Conversion = np.ascontiguousarray
    from_srgb: Conversion = np.ascontiguousarray
    serial: int = field(default_factory=count().__next__)


def display_for(profile: bytes | None) -> Display:
    if profile is None:
        return Display()
    from engine.export.encode import output_space

    from_srgb = _conversion(standard_profile("srgb"), profile)
    samples = np.array([list(product((0, 16, 64, 160, 255), repeat=3))], np.uint8)
    if np.abs(from_srgb(samples).astype(int) - samples).max() <= 1:
        return Display()
    return Display(output_space(_WIDE), _conversion(standard_profile(_WIDE), profile), from_srgb)


def standard_profile(name: str) -> bytes:
    from engine.export.encode import SPACES
    from engine.files.formats.icc import profile_of

    return profile_of(SPACES[name])


def system_profile() -> bytes | None:
    """The profile that Windows or an X11 desktop has set. macOS converts the whole window itself."""
    if sys.platform == "win32":
        profile = ImageCms.get_display_profile()
        return profile.tobytes() if profile else None
    if sys.platform == "linux":
        with suppress(OSError, ValueError):  # no xprop, or no profile
            query = ["xprop", "-root", "-notype", "-len", "16000000", "8c", "_ICC_PROFILE"]
            answer = subprocess.run(query, capture_output=True, text=True).stdout
            return bytes(map(int, answer.partition("=")[2].split(",")))
    return None


def _conversion(source: bytes, target: bytes) -> Conversion:
    flags = ImageCms.Flags.BLACKPOINTCOMPENSATION | ImageCms.Flags.NOCACHE  # several threads share it
    try:
        transform = ImageCms.buildTransform(
            io.BytesIO(source), io.BytesIO(target), "RGB", "RGB", ImageCms.Intent.RELATIVE_COLORIMETRIC, flags
        )
    except ImageCms.PyCMSError as error:
        raise ProfileError("it is not an RGB colour profile") from error
    return lambda pixels: np.asarray(transform.apply(Image.fromarray(pixels)))
