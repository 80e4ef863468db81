"""The eight transforms that FlowLUT's tables start from."""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine.models.flowlut.table import LUT_SIZE, lattice


def _saturate(colours: np.ndarray) -> np.ndarray:
    """Raises HSV's saturation, keeping hue and value."""
    channels = np.moveaxis(colours, -1, 0).copy()[..., None]
    value, darkest = channels.max(0), channels.min(0)
    return value - (value - colours) * (1 + 0.3 * darkest / value.clip(1e-6))


PRIORS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "identity": lambda colours: colours,
    "contrast": lambda colours: colours**1.25,
    "warm": lambda colours: colours * (1.1, 1.0, 0.9),
    "cool": lambda colours: colours * (0.9, 1.0, 1.1),
    "saturation": _saturate,
    "brightness": lambda colours: colours * 1.25,
    "s-curve": lambda colours: 0.5 + 0.5 * np.sin(np.pi * (colours - 0.5)),
    "inversion": lambda colours: 1 - colours,
}


@cache
def prior_changes() -> np.ndarray:
    """Each less the identity, (8, blue, green, red, 3)."""
    colours = lattice(LUT_SIZE)
    return np.stack([prior(colours) - colours for prior in PRIORS.values()], dtype=np.float32)
