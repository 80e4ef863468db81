"""Carrying TDN's illumination to any size."""

from engine.core.arrays import Array, lerp
from engine.core.guided import LocalFit, fit_locally, smoothstep
from engine.models.small_copies import brightest

DARKEST = 0.002


def illumination_fit(illumination: Array, grid: Array) -> LocalFit:
    """L as a function of the brightest channel: it follows edges, and leaves texture to the reflectance."""
    light = brightest(grid)
    # Near white the path magnifies any error in L, which would show as a halo in a darkened sky.
    illumination = lerp(illumination, light, smoothstep(light, 0.6, 0.95))
    return fit_locally(illumination, light, 1.2, texture=0.002, relative=0.08)
