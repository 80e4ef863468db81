from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Whites",
    help="Moves the white point, and the tones near it.",
    group="Tone",
    copied_as="Whites and blacks",
)
