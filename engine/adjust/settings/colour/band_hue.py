import numpy as np

from engine.adjust.bands import CENTRES, Bands, by_band, in_bands
from engine.adjust.shades import Move, Shades

_REACH = 0.65  # of the way to the next band. Any further, and hues would overtake each other
_AHEAD = _REACH * ((np.roll(CENTRES, -1) - CENTRES) % 360)


def _hue(shades: Shades, bands: Bands) -> Move:
    return Move(turn=in_bands(shades, np.where(np.greater(bands, 0), _AHEAD, np.roll(_AHEAD, 1)) * bands))


ADJUSTMENT = by_band(
    label="Band hue",
    help="Turns each band of colour toward the next, or below 0 toward the one before.",
    copied_as="Colour mixer",
    shades=_hue,
)
