from engine.adjust.adjustment import Adjustment
from engine.core.guided import smoothstep

ADJUSTMENT = Adjustment(
    label="Highlights",
    help="Darkens or brightens the light areas, and keeps their texture.",
    group="Tone",
    copied_as="Highlights and shadows",
    default=None,
    light=lambda level: smoothstep(level, 0.35, 0.95),
)
