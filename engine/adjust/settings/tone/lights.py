import numpy as np

from engine.adjust.adjustment import Adjustment
from engine.adjust.tones import brightness_of, safe_strength


def _lights(colours: np.ndarray, value: float) -> np.ndarray:
    level = brightness_of(colours)
    return colours * (1 - safe_strength(-value) * level**2 * (1 - level))


ADJUSTMENT = Adjustment(
    label="Lights",
    help="Bends the upper half of the tone curve, alike everywhere.",
    group="Tone",
    copied_as="Lights and darks",
    colours=_lights,
)
