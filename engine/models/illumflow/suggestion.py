"""The t that `auto` picks."""

import numpy as np

from engine.core.guided import smoothstep
from engine.models.sketch import Sketch
from engine.models.small_copies import brightest, luma, to_grid


def suggest_t(sketch: Sketch) -> float:
    """0 for what FlowLUT can mend alone, 1 for a badly dark photo, and below 0 for an overexposed RAW."""
    light, highlight = brightest(sketch.shown), sketch.show(sketch.highlight)
    # A night scene or a low-key portrait is as dark as a mistake, but something in it is bright.
    # Where most of a photo lies near its highlights, they are no lamps, and may be brighter.
    even = smoothstep(light.mean() / (highlight + 0.01), 0.25, 0.45)
    unlit = smoothstep(highlight, 0.47 + 0.1 * even, 0.38) * smoothstep(light.mean(), 0.34, 0.2)
    # A frame with nothing in it would only show noise. A RAW may hold what its film curve shows as black.
    unlit *= smoothstep(sketch.highlight, *((0.025, 0.05) if sketch.scene_linear else (0.015, 0.035)))
    # So is a lamp in an underexposed room, but it is small, and what lies around it is no empty sky.
    lamp_lit = smoothstep(np.quantile(light, 0.99), 0.32, 0.24) * smoothstep(_detail(light), 0.025, 0.05)
    lamp_lit *= smoothstep(np.median(light), 0.012, 0.025)
    glare = smoothstep(np.median(luma(sketch.shown)), 0.8, 0.98) if sketch.scene_linear else 0.0
    return round(float(max(unlit, lamp_lit)) - float(glare), 3)


def _detail(light: np.ndarray) -> np.floating:
    """The typical relative change from one place to the next, over what rises above black."""
    tones = np.log(to_grid(light)[0, 0] + 0.02)
    return np.median(abs(np.diff(tones, axis=0)[:, 1:]) + abs(np.diff(tones, axis=1)[1:]))
