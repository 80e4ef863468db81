"""The fixed curve that turns a RAW's or an HDR photo's linear light into a picture."""

import numpy as np

from engine.core.colour import FILM_REACH, encode_srgb
from engine.core.ops import NUMPY
from engine.core.photo import FINE_POINTS

_TAIL = 0.005  # keeps the curve rising all the way to 16, so that it can be inverted


def film_curve(linear: np.ndarray) -> np.ndarray:
    """sRGB-encoded values, rising from 0 to 1, for light from 0 to 16. Each channel takes it alone.

    Fitted to Canon's, Nikon's and Adobe's renderings: 0.18 is middle grey, and 2 is all but white.
    """
    density = 2.45 * linear * (linear + 0.01) / (linear + 0.22)
    shown = (_TAIL - 1) * np.expm1(-density) + _TAIL * 1.125 * linear / (linear + 2)
    return np.where(linear < 16, encode_srgb(NUMPY, shown), 1)


def film_inverse(encoded: np.ndarray) -> np.ndarray:
    """The light that `film_curve` shows as these values."""
    light = 16 * np.linspace(0, 1, 2049) ** 3
    return np.interp(encoded, film_curve(light), light)


FILM = film_curve(np.linspace(0, FILM_REACH, FINE_POINTS) ** 2).astype(np.float32)  # over working colour
