from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Denoise",
    help="How much noise is removed. Auto follows the photo and its exposure.",
    group="Look",
    default=None,
    limits=(0.0, 1.0),
)
