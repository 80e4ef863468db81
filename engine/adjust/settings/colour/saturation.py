import numpy as np

from engine.adjust.adjustment import Adjustment
from engine.adjust.tones import LUMINANCE


def _saturation(colours: np.ndarray, value: float) -> np.ndarray:
    grey = colours @ LUMINANCE[:, None].astype(colours.dtype)
    return grey + (1 + value) * (colours - grey)


ADJUSTMENT = Adjustment(
    label="Saturation",
    help="From grey to vivid.",
    group="Colour",
    copied_as="Vibrance and saturation",
    is_grade=True,
    colours=_saturation,
)
