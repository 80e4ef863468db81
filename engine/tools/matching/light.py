"""The brightness and cast of a small sRGB picture, (H, W, 3), by which two scenes can be compared."""

import cv2
import numpy as np

from engine.adjust.manual import neutralising_balance
from engine.core.colour import decode_srgb
from engine.core.ops import NUMPY

_LIGHTS = np.array([0.5, 0.3])  # how far from the light's warmth and tint an edge still counts as grey


def softened(picture: np.ndarray) -> np.ndarray:
    """Forgives noise, and an alignment that is a little out."""
    return cv2.GaussianBlur(picture, (3, 3), 0)


def brightness_of(picture: np.ndarray) -> float:
    """Overall brightness, in stops. The upper tones depend less on the subject than the median does."""
    light = decode_srgb(NUMPY, picture.max(-1)) + 1e-5  # by luminance, a vivid red would count as dark
    return float(np.log2(np.quantile(light, [0.5, 0.9, 0.97, 0.995])).mean())


def cast_of(picture: np.ndarray) -> np.ndarray:
    """The light's warmth and tint, from strong and nearly grey edges, which a lawn or a red wall lacks."""
    light = decode_srgb(NUMPY, softened(picture))
    unclipped = cv2.erode((picture.max(-1) < 0.98).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    edges = np.hypot(cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1))[unclipped]
    edges = edges[np.argsort(edges.min(1))[-len(edges) // 5 :: 8]]  # the rest weigh next to nothing
    casts, cast = -np.array([neutralising_balance(edge) for edge in edges]).reshape(-1, 2), np.zeros(2)
    for _ in range(5):  # real lights differ far more in warmth than in tint, so only warmth is followed
        nearness = np.exp(-0.5 * (((casts - [cast[0], 0]) / _LIGHTS) ** 2).sum(1))
        weights = edges.min(1) ** 2 * nearness
        cast = weights @ casts / (weights.sum() + 1e-12)
    return cast
