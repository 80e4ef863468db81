"""Eight bands of colour, and the settings that hold a number for each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.adjust.adjustment import Adjustment
from engine.adjust.parts import in_parts
from engine.adjust.shades import HUES, Shades
from engine.core.guided import smoothstep


class Bands(NamedTuple):
    """Each is -1 to 1."""

    red: float = 0.0
    orange: float = 0.0
    yellow: float = 0.0
    green: float = 0.0
    aqua: float = 0.0
    blue: float = 0.0
    purple: float = 0.0
    magenta: float = 0.0


CENTRES = Bands(25, 58, 104, 143, 195, 254, 299, 335)  # Oklab's hues. Skin is orange, and a sky is blue
# (hue, band). Each hue is shared between the two bands beside it.
_SHARES = smoothstep(np.stack([np.interp(HUES, CENTRES, band, period=360) for band in np.eye(8)], 1), 0, 1)


def in_bands(shades: Shades, values: Sequence[float] | np.ndarray) -> np.ndarray:
    """Each colour's, from one for each band."""
    return shades.by_hue(_SHARES @ values)


def lightness_in_bands(shades: Shades, bands: Bands) -> np.ndarray:
    """It sets in over a wide range of chroma, or a JPEG's blocks of colour would show as blotches."""
    return in_bands(shades, bands) * shades.colourfulness(half_at=0.06)


def by_band(**declared: Any) -> Adjustment:
    return in_parts(Bands(), group="Colour", section="Colour mixer", is_grade=True, **declared)
