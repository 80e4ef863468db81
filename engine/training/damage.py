"""Ways to darken a picture, (H, W, 3) float, for IllumFlow to undo."""

from collections.abc import Callable

import cv2
import numpy as np

from engine.core.spaces import linear_to_srgb
from engine.training.noise import log_uniform

Change = Callable[[np.ndarray], np.ndarray]

_OFTEN = 0.2  # of each change to a real shot. More often costs colour accuracy on held-out scenes


def saturate(picture: np.ndarray, factor: float) -> np.ndarray:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None]
    return (grey + np.float32(factor) * (picture - grey)).clip(0, 1)


def _balance(picture: np.ndarray) -> np.ndarray:
    means = picture[::4, ::4].mean((0, 1))
    return means / (means.mean() + 1e-6)


def _noise_floor(rng: np.random.Generator, most: float) -> np.ndarray:
    """Noise that is clipped at zero lifts each channel's black by its own amount."""
    return (rng.uniform(0, most) * rng.uniform(0.2, 1, 3)).astype(np.float32)


def other_camera(dark: np.ndarray, bright: np.ndarray, rng: np.random.Generator) -> Change:
    """Cameras differ in the black, contrast and colour of a dark shot, and CRFI must serve them all."""
    lifted, bent, duller, truer = rng.random(4) < _OFTEN
    black = _noise_floor(rng, 0.3 * dark.mean()) * lifted
    power, saturation = log_uniform(rng, 0.8, 1.15) ** int(bent), log_uniform(rng, 0.7, 1.1) ** int(duller)
    # With less of its cast, so that a cast is read from the picture, not recalled.
    cast = np.float32(rng.uniform(0.3, 1.1) * truer) * (_balance(dark) - _balance(bright)) * dark.mean()

    def rendered(colours: np.ndarray) -> np.ndarray:
        return saturate((np.maximum(colours - cast, 0) + black) ** power, saturation)

    gain = dark.mean() * log_uniform(rng, 0.85, 1.18) / (rendered(dark).mean() + 1e-6)
    return lambda colours: gain * rendered(colours)


def underexposure(rng: np.random.Generator) -> Change:
    """Of a finished photo: by less light, or by an editor that scales the values."""
    if rng.random() < 0.3:
        gain = log_uniform(rng, 0.06, 0.5)
        return lambda colours: gain * colours
    flare, power, light = rng.uniform(0, 0.04), rng.uniform(1.9, 2.4), 2 ** -rng.uniform(1, 6.5)
    floor = _noise_floor(rng, 2.5 / 255) * (rng.random() < 0.5)
    return lambda colours: np.hypot(linear_to_srgb(light * (flare * colours + colours**power)), floor)
