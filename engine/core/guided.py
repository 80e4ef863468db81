"""Carrying a coarse map to any size along the photo's edges, as local linear functions of a guide."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Array, stretched, to_device


class LocalFit(NamedTuple):
    slope: Array  # (B, C, H, W)
    offset: Array

    def at(self, guide: Array) -> Array:
        """The map at the size of `guide`, (B, 1, H, W)."""
        slope, offset = (stretched(part, *guide.shape[2:]) for part in self)
        return slope * guide + offset


@cache
def _window(side: int, sigma: float) -> np.ndarray:
    places = np.arange(side)
    window = np.exp((-0.5 * ((places[:, None] - places) / sigma) ** 2).clip(-30))
    return window / window.sum(1, keepdims=True)


def blur(planes: Array, sigma: float) -> Array:
    """A Gaussian mean of square planes, over the part of the window that lies inside."""
    window = to_device(planes, _window(planes.shape[-1], sigma))
    return window @ planes @ window.T


def fit_locally(values: Array, guide: Array, sigma: float, texture: float, relative: float = 0) -> LocalFit:
    """A guided filter. Changes in the guide under `texture`, plus `relative` of its level, are not edges."""
    level, mean = blur(guide, sigma), blur(values, sigma)
    variance = (blur(guide**2, sigma) - level**2).clip(0)
    slope = (blur(guide * values, sigma) - level * mean) / (variance + (texture + relative * level) ** 2)
    return LocalFit(blur(slope, sigma), blur(mean - slope * level, sigma))


def fit_broadly(values: Array, guide: Array) -> LocalFit:
    """Wide windows, since a correction that changes quickly beside an edge shows as a halo."""
    return fit_locally(values, guide, 3.0, texture=0.05)


def smoothstep(value: Array, start: Array, end: Array) -> Array:
    """0 at `start` and 1 at `end`, whichever is larger."""
    share = ((value - start) / (end - start)).clip(0, 1)
    return share**2 * (3 - 2 * share)
