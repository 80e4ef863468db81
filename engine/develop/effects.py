"""The patterns of the vignette and of grain, which lie over the frame and are the same for every photo."""

from functools import cache

import numpy as np

from engine.core.guided import smoothstep
from engine.render.plan import as_layer

_VIGNETTE_SIDE = 256
_CLEAR_CENTRE = 0.3  # as a share of the way to a corner

_GRAIN_SIDE = 1024  # the pattern repeats beyond it
_FINEST, _COARSEST = 3200, 1200  # cells of that pattern along the frame's long edge
_SPECK, _CLUMP = 0.55, 1.5  # their radii, in cells
_CLUMPING = 1.4


@cache
def vignette() -> np.ndarray:
    """0 around the centre, and 1 in the corners."""
    places = np.linspace(-1, 1, _VIGNETTE_SIDE, dtype=np.float32)
    return as_layer(smoothstep(np.hypot(places, places[:, None]) / 2**0.5, _CLEAR_CENTRE, 1.0))


@cache
def grain() -> np.ndarray:
    """Specks that gather in clumps, with a deviation of ½. The clumps still show in a small picture."""
    # numpy promises that this generator's numbers will never change.
    white = np.random.RandomState(0).standard_normal((_GRAIN_SIDE, _GRAIN_SIDE)).astype(np.float32)
    waves = 2 * np.pi * np.hypot(np.fft.fftfreq(_GRAIN_SIDE)[:, None], np.fft.rfftfreq(_GRAIN_SIDE))
    specks, clumps = (np.exp(-0.5 * (radius * waves) ** 2) for radius in (_SPECK, _CLUMP))
    pattern = np.fft.irfft2(np.fft.rfft2(white) * (specks + _CLUMPING * clumps).astype(np.float32))
    return as_layer((pattern - pattern.mean()) / (2 * pattern.std()))


def grain_cells(size: float) -> float:
    """Along the frame's long edge."""
    return _FINEST * (_COARSEST / _FINEST) ** size
