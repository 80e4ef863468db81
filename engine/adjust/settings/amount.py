from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Amount",
    help="How much of the automatic look is applied.",
    group="Look",
    copied_as="Amount and style",
    default=1.0,
    limits=(0.0, 1.5),
)
