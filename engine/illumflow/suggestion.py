"""The t that `auto` picks."""

import torch

from engine.guided import smoothstep
from engine.sketch import Sketch
from engine.thumbnails import brightest, luma


def suggest_t(sketch: Sketch) -> float:
    """0 for what FlowLUT can mend alone, 1 for a badly dark photo, and below 0 for an overexposed RAW."""
    mean = brightest(sketch.shown).mean()
    # A night scene is as dark as a mistake, but its lamps are bright.
    darkness = smoothstep(mean, 0.24, 0.13) * smoothstep(torch.tensor(sketch.highlight), 0.8, 0.45)
    glare = smoothstep(luma(sketch.shown).median(), 0.8, 0.98) if sketch.scene_linear else 0.0
    return round(float(darkness) - float(glare), 3)
