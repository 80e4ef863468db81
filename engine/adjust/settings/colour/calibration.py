from typing import NamedTuple

import numpy as np

from engine.adjust.parts import in_parts
from engine.adjust.tones import LUMINANCE

_TURN, _GAIN = 0.3, 0.4  # of a primary, at 1
_MAGENTA = np.array([0.3, -0.12, 0.3], np.float32)  # which leaves the luminance as it is


class Calibration(NamedTuple):
    """Each is -1 to 1. Above 0, a hue turns red toward yellow, green toward aqua and blue toward purple."""

    red_hue: float = 0.0
    red_saturation: float = 0.0
    green_hue: float = 0.0
    green_saturation: float = 0.0
    blue_hue: float = 0.0
    blue_saturation: float = 0.0
    shadow_tint: float = 0.0  # from green to magenta


def _calibrate(colours: np.ndarray, calibration: Calibration) -> np.ndarray:
    hues, saturations = np.reshape(calibration[:6], (3, 2)).T[..., None]
    pure = np.eye(3)  # a row for each primary
    primaries = pure + _TURN * hues / 2 * (np.roll(pure, 1, 1) - np.roll(pure, -1, 1))
    primaries += _GAIN * saturations * (pure - LUMINANCE[:, None])
    primaries /= primaries.sum(0)  # so that white stays white
    colours = (primaries.T.astype(colours.dtype) @ colours.T).T
    if not calibration.shadow_tint:
        return colours
    room = 1 - colours.clip(0, 1)
    return colours + calibration.shadow_tint * _MAGENTA * (1 - room) * room * room * room


ADJUSTMENT = in_parts(
    Calibration(),
    label="Calibration",
    help="Moves the three primaries, and so every colour that is mixed from them.",
    group="Colour",
    section="Calibration",
    is_grade=True,
    colours=_calibrate,
    order=-2,
)
