import numpy as np

from engine.adjust.adjustment import Adjustment
from engine.adjust.tones import brightness_of, safe_strength


def _shadows(colours: np.ndarray, value: float) -> np.ndarray:
    return colours * (1 + safe_strength(value) * (1 - brightness_of(colours)) ** 3)


ADJUSTMENT = Adjustment(
    label="Shadows",
    help="Darkens or brightens the dark parts.",
    group="Tone",
    copied_as="Highlights and shadows",
    colours=_shadows,
    order=-1,
)
