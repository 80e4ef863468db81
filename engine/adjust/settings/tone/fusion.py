from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Fusion",
    help="Opens shadows and deepens the sky, by fusing the photo's own bracket.",
    group="Tone",
    limits=(0.0, 1.0),
)
