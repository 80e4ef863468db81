"""Seeded pictures for the engine's tests."""

import cv2
import numpy as np
from skimage import data

from engine.core.photo import CURVE_POINTS, Encoding, Photo

RAMP = np.linspace(0, 1, CURVE_POINTS, dtype=np.float32)
WIDE = np.array([[1.22, -0.22, 0], [-0.04, 1.04, 0], [-0.02, -0.08, 1.1]], np.float32)


def portrait(width=200, height=150):
    return cv2.resize(data.astronaut(), (width, height), interpolation=cv2.INTER_AREA)


def darkened(pixels, gain):
    return (pixels * gain).round().astype(np.uint8)


def noisy(pixels, levels, seed=0):
    grain = np.random.default_rng(seed).normal(0, levels, pixels.shape)
    return (pixels + grain).round().clip(0, 255).astype(np.uint8)


def as_raw(pixels, gain=1.0):
    """Scene-linear, with two stops of headroom."""
    linear = (pixels / 255) ** 2.2 * gain / 4
    return Photo(
        (linear.clip(0, 1) * 65535).astype(np.uint16), Encoding(4 * RAMP, np.eye(3), scene_linear=True)
    )


def as_wide_gamut(pixels):
    return Photo(pixels, Encoding(RAMP**2.2, WIDE))


def difference(a, b):
    return np.abs(a.astype(int) - b)
