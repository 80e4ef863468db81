from engine.adjust.adjustment import Adjustment
from engine.core.arrays import Array
from engine.core.guided import smoothstep


def _shade(level: Array) -> Array:
    """What is all but black holds only noise, and is lifted less."""
    return smoothstep(level, 0.6, 0.08) * (0.5 + 0.65 * smoothstep(level, 0.005, 0.05))


ADJUSTMENT = Adjustment(
    label="Shadows",
    help="Darkens or opens the areas that lie in shade, and keeps their texture.",
    group="Tone",
    copied_as="Highlights and shadows",
    default=None,
    light=_shade,
)
