from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Amount",
    help="How much of the automatic edit is applied, apart from exposure and denoising.",
    group="Look",
    copied_as="Amount and style",
    default=1.0,
    limits=(0.0, 1.5),
)
