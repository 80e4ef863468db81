"""The t that `auto` picks."""

from engine.guided import smoothstep
from engine.sketch import Sketch
from engine.thumbnails import brightest, luma


def suggest_t(sketch: Sketch) -> float:
    """0 for what FlowLUT can mend alone, 1 for a badly dark photo, and below 0 for an overexposed RAW."""
    mean, highlight = brightest(sketch.shown).mean(), sketch.highlight
    # A night scene or a low-key portrait is as dark as a mistake, but something in it is bright.
    darkness = smoothstep(highlight * mean.sqrt(), 0.15, 0.1) * smoothstep(highlight, 0.8, 0.5)
    darkness *= smoothstep(highlight, 0.015, 0.035)  # a frame with nothing in it would only show noise
    glare = smoothstep(luma(sketch.shown).median(), 0.8, 0.98) if sketch.scene_linear else 0.0
    return round(float(darkness) - float(glare), 3)
