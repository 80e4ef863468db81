"""Colours by their lightness, chroma and hue in Oklab, and the moves that adjustments ask of them."""

from collections.abc import Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from engine.core.colour import follow_curve
from engine.core.oklab import from_oklab, to_oklab
from engine.core.ops import NUMPY, Value
from engine.core.photo import FINE_POINTS
from engine.core.spaces import linear_to_srgb, srgb_to_linear

# Hues are counted along the sides of the diamond |a| + |b| = 1, which is far quicker than an arctangent.
_PER_SIDE = 480
_AROUND = np.linspace(-2, 2, 4 * _PER_SIDE + 1, dtype=np.float32)
# In degrees: where `by_hue` takes its values.
HUES = np.copysign(np.degrees(np.arctan2(1 - abs(1 - abs(_AROUND)), 1 - abs(_AROUND))), _AROUND)

_DARKEST = 0.4  # the share of its lightness that a vivid colour can lose
_TINY = 1e-6
# sRGB's curve, and its inverse over the square root of light: quicker than the powers.
_FINE = np.linspace(0, 1, FINE_POINTS, dtype=np.float32)
_LIGHT, _ENCODED = srgb_to_linear(_FINE), linear_to_srgb(_FINE**2)


class Move(NamedTuple):
    """Each is one number, or one for each colour."""

    turn: Value = 0.0  # of the hue, in degrees
    gain: Value = 1.0  # of the chroma
    lightness: Value = 0.0  # from -1 to 1
    greying: float = 0.0  # how far toward black and white,
    grey_lightness: Value = 0.0  # and the lightness that comes with all of that


class Shades:
    """Every move is reckoned from the colours as they come, so no slider changes which band one is in."""

    def __init__(self, colours: np.ndarray) -> None:
        """`colours` are sRGB, (N, 3)."""
        planes = np.ascontiguousarray(colours.T, np.float32)
        inside = planes.clip(0, 1)
        self._beyond, self._linear = planes - inside, follow_curve(NUMPY, _LIGHT, inside)
        self.lightness, self._a, self._b = to_oklab(self._linear)
        # Chroma as it would be at a middle lightness, so that a colour counts alike in sun and shade.
        self.chroma = np.sqrt(self._a**2 + self._b**2) / (0.4 + self.lightness)
        self._colourfulness: dict[float, np.ndarray] = {}

    def by_hue(self, values: np.ndarray) -> np.ndarray:
        """Each colour's, from one for each of `HUES`."""
        return values.astype(np.float32).take(self._hue_places, mode="wrap")  # which skips a check

    def colourfulness(self, half_at: float) -> np.ndarray:
        """From 0 to 1. It leaves 0 slowly, since the hue of what is nearly grey is mostly noise."""
        if half_at not in self._colourfulness:
            squared = self.chroma**2
            self._colourfulness[half_at] = squared / (squared + half_at**2)
        return self._colourfulness[half_at]

    def moved(self, moves: Sequence[Move]) -> tuple[np.ndarray, float]:
        """sRGB, (N, 3), and the least share of its chroma that any colour keeps."""
        # Plain numbers go first, or each would cost a pass over the colours.
        turns, gains, shifts, greyings, grey_shifts = (
            sorted(part, key=np.ndim) for part in zip(*moves, strict=True)
        )
        gain = prod(gains, start=1 - sum(greyings))
        shift = np.clip(sum(shifts) + sum(greyings) * sum(grey_shifts), -1, 1, dtype=np.float32)
        # Darker is as in less light, and lighter is toward white.
        darkened, whitened = 1 + _DARKEST * shift.clip(-1, 0), shift.clip(0, 1) * self.lightness
        lightness = darkened * (self.lightness + whitened * (1 - self.lightness))
        turn, scale = np.float32(np.pi / 180) * sum(turns), gain * darkened * (1 - whitened)
        cos, sin = scale * np.cos(turn), scale * np.sin(turn)
        linear = self.at(lightness, cos * self._a - sin * self._b, sin * self._a + cos * self._b)
        kept = min(float(np.min(gain)), 1.0)
        encoded = follow_curve(NUMPY, _ENCODED, np.sqrt(linear.clip(0, 1, out=linear), out=linear))
        encoded += kept * self._beyond
        return encoded.T, kept

    def at(self, lightness: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Linear sRGB, (3, N), eased in at sRGB's edge. Clipped there, a colour would lose its texture."""
        linear, grey = from_oklab(np.stack([lightness, a, b])), lightness * lightness * lightness
        purity = 1 - linear.min(0) / (grey + _TINY)
        linear -= grey
        linear *= _easing(self._purity, purity)
        linear += grey
        linear *= _easing(self._linear.max(0), linear.max(0))
        return linear

    @cached_property
    def _purity(self) -> np.ndarray:
        return 1 - self._linear.min(0) / (self.lightness * self.lightness * self.lightness + _TINY)

    @cached_property
    def _hue_places(self) -> np.ndarray:
        around = np.copysign(1 - self._a / (abs(self._a) + abs(self._b) + _TINY**2), self._b)
        return (around * _PER_SIDE + (2 * _PER_SIDE + 0.5)).astype(np.intp)


def _easing(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The factor for `after` that slows its rise from `before`, so that it never passes 1."""
    rise, room = np.maximum(after, before) - before, 1 + _TINY - before
    return 1 - rise * (1 - room / np.sqrt(room**2 + rise**2 + _TINY**2)) / after.clip(_TINY, np.inf)
