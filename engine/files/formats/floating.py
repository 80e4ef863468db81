"""Floating-point samples as 16-bit ones."""

import numpy as np

from engine.core.photo import Encoding
from engine.core.spaces import HEADROOM, STORED, display_encoding, scene_encoding
from engine.files.formats.vips import to_array, to_vips

_GAMMA = 2.4  # spends the 16 bits evenly on shadows and highlights
_MIDDLE_GREY = 0.18


def quantise(samples: np.ndarray) -> np.ndarray:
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
        return quantise(samples), encoding
    matrix = encoding.matrix if encoding else np.eye(3)
    # Light that is mostly above 1 is in absolute units or in counts, and not relative to white.
    white = (HEADROOM if is_hdr else 1) * (median / _MIDDLE_GREY if median > 2 else 1)
    light = to_vips(samples) / float(white)
    pixels = to_array(((light > 0).ifthenelse(light, 0) ** (1 / _GAMMA) * 65535 + 0.5).cast("ushort"))
    if is_hdr:
        return pixels, scene_encoding(HEADROOM * STORED**_GAMMA, matrix)
    return pixels, display_encoding(STORED**_GAMMA, matrix)
