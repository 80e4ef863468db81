from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Blacks",
    help="Moves the black point, and the tones near it.",
    group="Tone",
    copied_as="Whites and blacks",
)
