import numpy as np

from engine.adjust.adjustment import Adjustment


def _blacks(tones: np.ndarray, value: float) -> np.ndarray:
    return (tones + (0.11 if value > 0 else 0.18) * value * (1 - tones) ** 4).clip(0, 1)


ADJUSTMENT = Adjustment(
    label="Blacks",
    help="Moves the black point, and the tones near it.",
    group="Tone",
    copied_as="Whites and blacks",
    tones=_blacks,
)
