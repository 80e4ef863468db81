"""A decoded photo: its pixels as stored, and what they mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

CURVE_POINTS = 1025
FINE_POINTS = 65536  # so many that the render need not interpolate


@dataclass(frozen=True, eq=False)
class Encoding:
    """How stored values become linear light with sRGB's primaries: `matrix @ curve(value)`."""

    curve: np.ndarray  # (CURVE_POINTS,) at evenly spaced values, from 0 to the largest that the type holds
    matrix: np.ndarray  # (3, 3)
    scene_linear: bool = False  # RAW and HDR: light may exceed 1, and takes the film curve after t's gain
    clips_at: float | None = None  # the light at which a RAW's sensor clipped
    to_illuminant: np.ndarray | None = None  # (3, 3) from how a RAW shows a grey to the colour of its light

    @cached_property
    def decoding(self) -> tuple[np.ndarray | None, np.ndarray]:
        """The curve at FINE_POINTS, and the flat matrix. A straight curve, like a RAW's, joins it."""
        if np.allclose(self.curve, np.linspace(0, self.curve[-1], CURVE_POINTS), rtol=1e-6, atol=0):
            return None, self.curve[-1] * self.matrix.ravel()
        places = np.linspace(0, CURVE_POINTS - 1, FINE_POINTS)
        return np.interp(places, np.arange(CURVE_POINTS), self.curve).astype(np.float32), self.matrix.ravel()


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: np.ndarray  # (H, W, 3) uint8 or uint16, upright, C-contiguous
    encoding: Encoding | None = None  # None is sRGB
    alpha: np.ndarray | None = None  # (H, W) uint8 or uint16, not premultiplied

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def scene_linear(self) -> bool:
        return self.encoding is not None and self.encoding.scene_linear


@dataclass(frozen=True, eq=False)
class OutputSpace:
    """An RGB space to render into, other than sRGB."""

    matrix: np.ndarray  # (3, 3) from linear sRGB
    gamma: float | None = None  # None is sRGB's transfer curve
