from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Straighten",
    help="Turns the picture clockwise, in degrees.",
    group="Frame",
    copied_as="Straighten and perspective",
    limits=(-45.0, 45.0),
    shown_as=1,
    decimals=1,
    unit="°",
)
