import numpy as np

from engine.adjust.adjustment import Adjustment
from engine.adjust.tones import brightness_of, safe_strength


def _highlights(colours: np.ndarray, value: float) -> np.ndarray:
    level = brightness_of(colours)
    return colours * (1 - safe_strength(-value) * level**2 * (1 - level))


ADJUSTMENT = Adjustment(
    label="Highlights",
    help="Darkens or brightens the light parts.",
    group="Tone",
    copied_as="Highlights and shadows",
    colours=_highlights,
)
