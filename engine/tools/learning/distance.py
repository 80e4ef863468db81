"""How far apart two colours look."""

import cv2
import numpy as np


def delta_e(first: np.ndarray, second: np.ndarray) -> float:
    """The mean CIEDE2000 between two 8-bit sRGB pictures."""
    labs = (cv2.cvtColor(p.astype(np.float32) / 255, cv2.COLOR_RGB2Lab) for p in (first, second))
    return float(ciede2000(*labs).mean())


def ciede2000(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between Lab colours, (..., 3). scikit-image has one, but only the `train` extra installs it."""
    light, a, b = np.moveaxis(np.stack([first, second]), -1, 0)
    a = a * (1.5 - 0.5 * _vividness(np.hypot(a, b).mean(0)))
    chroma, hue = np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360
    turn = (hue[1] - hue[0] + 180) % 360 - 180
    mean_hue, mean_chroma = (hue[0] + turn / 2) % 360, chroma.mean(0)
    waves = ((-0.17, 1, -30), (0.24, 2, 0), (0.32, 3, 6), (-0.2, 4, -63))
    hue_scale = 1 + sum(size * np.cos(np.radians(n * mean_hue + phase)) for size, n, phase in waves)
    off_middle = (light.mean(0) - 50) ** 2
    by_light = (light[1] - light[0]) / (1 + 0.015 * off_middle / np.sqrt(20 + off_middle))
    by_chroma = (chroma[1] - chroma[0]) / (1 + 0.045 * mean_chroma)
    by_hue = 2 * np.sqrt(chroma.prod(0)) * np.sin(np.radians(turn / 2))
    by_hue = by_hue / (1 + 0.015 * mean_chroma * hue_scale)
    blues = -2 * _vividness(mean_chroma) * np.sin(np.radians(60 * np.exp(-(((mean_hue - 275) / 25) ** 2))))
    return np.sqrt(by_light**2 + by_chroma**2 + by_hue**2 + blues * by_chroma * by_hue)


def _vividness(chroma: np.ndarray) -> np.ndarray:
    return np.sqrt(chroma**7 / (chroma**7 + 25.0**7))
