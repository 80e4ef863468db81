"""What the tone and colour adjustments share."""

import numpy as np

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def safe_strength(towards_middle: float) -> float:
    """These curves would reverse tones at 4 towards the middle, but already at 1 away from it."""
    return towards_middle * (1.6 if towards_middle > 0 else 0.85)


def brightness_of(colours: np.ndarray) -> np.ndarray:
    """A smooth stand-in for the largest channel, so that a vivid blue is not taken for a shadow."""
    inside = colours.clip(0, 1)
    squares = inside**2
    return (squares * inside).sum(-1, keepdims=True) / squares.sum(-1, keepdims=True).clip(1e-12, 3)
