import numpy as np

from engine.adjust.adjustment import Adjustment


def _whites(tones: np.ndarray, value: float) -> np.ndarray:
    return (tones + (0.25 if value > 0 else 0.15) * value * tones**4).clip(0, 1)


ADJUSTMENT = Adjustment(
    label="Whites",
    help="Moves the white point, and the tones near it.",
    group="Tone",
    copied_as="Whites and blacks",
    tones=_whites,
)
