"""Warmth and tint as the colour of a RAW's light. `to_illuminant` is its `Encoding`'s."""

from typing import NamedTuple

import numpy as np

from engine.adjust.manual import Balance, balance_giving, gains_at
from engine.core.colour import SRGB_TO_XYZ


class Light(NamedTuple):
    kelvin: float
    green: float = 0.0  # how far it lies from a glowing body's colour, in CIE 1960 uv


LIGHTS = {
    "Daylight": Light(5500, 0.0033),
    "Cloudy": Light(6500, 0.0033),
    "Shade": Light(7500, 0.0033),
    "Tungsten": Light(2850),
    "Fluorescent": Light(3800, 0.007),
    "Flash": Light(5500),
}

_KELVINS = np.r_[2000:10_000:10, 10_000:25_001:100].astype(float)
# Krystek's fit to the colours of a glowing body, each as u + iv.
_LOCUS = np.polyval([1.28641212e-7, 1.54118254e-4, 0.860117757], _KELVINS) / np.polyval(
    [7.08145163e-7, 8.42420235e-4, 1], _KELVINS
) + 1j * np.polyval([4.20481691e-8, 4.22806245e-5, 0.317398726], _KELVINS) / np.polyval(
    [1.61456053e-7, -2.89741816e-5, 1], _KELVINS
)
_TOWARD_GREEN = -1j * np.sign(np.gradient(_LOCUS))


def light_at(balance: Balance, to_illuminant: np.ndarray) -> Light:
    """The light that this balance makes white."""
    x, y, z = SRGB_TO_XYZ @ to_illuminant @ (1 / gains_at(*balance))
    apart = (4 * x + 6j * y) / (x + 15 * y + 3 * z) - _LOCUS
    nearest = abs(apart).argmin()
    return Light(float(_KELVINS[nearest]), float((apart / _TOWARD_GREEN)[nearest].real))


def balance_under(light: Light, to_illuminant: np.ndarray) -> Balance:
    place = (_LOCUS + light.green * _TOWARD_GREEN)[abs(_KELVINS - light.kelvin).argmin()]
    u, v = place.real, place.imag
    grey = np.linalg.solve(SRGB_TO_XYZ @ to_illuminant, [3 * u, 2 * v, 4 - u - 10 * v])
    return balance_giving(1 / grey.clip(0.01 * grey.max()))
