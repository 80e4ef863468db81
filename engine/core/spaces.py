"""RGB spaces and transfer curves, and the `Encoding` that each amounts to."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.core.colour import decode_srgb, encode_srgb
from engine.core.ops import NUMPY
from engine.core.photo import CURVE_POINTS, Encoding

Primaries = tuple[float, ...]  # x and y of red, green, blue and white

HEADROOM = 16.0  # the most light that a scene-linear photo holds
STORED = np.linspace(0, 1, CURVE_POINTS)  # where an encoding's curve is sampled
D50 = np.array([0.9642, 1.0, 0.8249])
D65 = (0.3127, 0.3290)
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])

srgb_to_linear, linear_to_srgb = partial(decode_srgb, NUMPY), partial(encode_srgb, NUMPY)


def _xyz(primaries: Primaries) -> np.ndarray:
    """Columns for red, green, blue and white, each with Y = 1 but for a primary that has none."""
    x, y = np.reshape(primaries, (4, 2)).T
    return np.array([x, y, 1 - x - y]) / [1, 1, 1, y[3]]


def adaptation(primaries: Primaries) -> np.ndarray:
    """From the space's white to D50, where ICC profiles meet."""
    gains = (_BRADFORD @ D50) / (_BRADFORD @ _xyz(primaries)[:, 3])
    return np.linalg.inv(_BRADFORD) @ np.diag(gains) @ _BRADFORD


def to_xyz(primaries: Primaries) -> np.ndarray:
    """From linear RGB to XYZ under D50."""
    columns = _xyz(primaries)
    return adaptation(primaries) @ (columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3]))


@dataclass(frozen=True)
class Space:
    name: str
    primaries: Primaries
    gamma: float | None = None  # None is sRGB's curve

    @property
    def curve(self) -> np.ndarray:
        return srgb_to_linear(STORED) if self.gamma is None else STORED**self.gamma

    @property
    def to_srgb(self) -> np.ndarray:
        return XYZ_TO_SRGB @ to_xyz(self.primaries)

    @property
    def encoding(self) -> Encoding | None:
        return display_encoding(self.curve, self.to_srgb)


SRGB = Space("sRGB", (0.64, 0.33, 0.30, 0.60, 0.15, 0.06, *D65))
DISPLAY_P3 = Space("Display P3", (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, *D65))
ADOBE_RGB = Space("Adobe RGB (1998) compatible", (0.64, 0.33, 0.21, 0.71, 0.15, 0.06, *D65), 563 / 256)
PROPHOTO = Space("ProPhoto RGB", (0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001, 0.3457, 0.3585), 1.8)
REC2020 = Space("Rec. 2020", (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, *D65))
XYZ_TO_SRGB = np.linalg.inv(to_xyz(SRGB.primaries))


def display_encoding(curve: np.ndarray, matrix: np.ndarray) -> Encoding | None:
    """None where it is sRGB but for the rounding that tells one maker's sRGB profile from another's."""
    same_curve = np.abs(linear_to_srgb(curve) - STORED).max() < 1 / 255
    if same_curve and np.abs(matrix - np.eye(3)).max() < 0.004:
        return None
    return Encoding(curve.astype(np.float32), matrix.astype(np.float32))


def scene_encoding(curve: np.ndarray, matrix: np.ndarray, clips_at: float | None = None) -> Encoding:
    return Encoding(np.minimum(curve, HEADROOM).astype(np.float32), matrix.astype(np.float32), True, clips_at)
