from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="LUT strength",
    help="How much of the LUT is applied.",
    group="Look",
    copied_as="LUT",
    default=1.0,
    limits=(0.0, 1.0),
    caption="Strength",
)
