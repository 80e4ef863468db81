from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Sharpen",
    help="How much edges are sharpened. Auto sharpens a RAW, and leaves other photos as they are.",
    group="Detail",
    copied_as="Sharpening",
    default=None,
    limits=(0.0, 1.0),
)
