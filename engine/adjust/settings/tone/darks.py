import numpy as np

from engine.adjust.adjustment import Adjustment
from engine.adjust.tones import brightness_of, safe_strength


def _darks(colours: np.ndarray, value: float) -> np.ndarray:
    depth = 1 - brightness_of(colours)
    return colours * (1 + safe_strength(value) * depth**2 * depth)  # a cube is slow in numpy


ADJUSTMENT = Adjustment(
    label="Darks",
    help="Bends the lower half of the tone curve, alike everywhere.",
    group="Tone",
    copied_as="Lights and darks",
    colours=_darks,
    order=-1,
)
