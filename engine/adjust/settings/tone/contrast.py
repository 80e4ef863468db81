import numpy as np

from engine.adjust.adjustment import Adjustment


def _contrast(colours: np.ndarray, value: float) -> np.ndarray:
    inside = colours.clip(0, 1)
    return colours + 0.8 * value * inside * (1 - inside) * (2 * inside - 1)


ADJUSTMENT = Adjustment(label="Contrast", help="From flat to strong.", group="Tone", colours=_contrast)
