from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Sharpen radius",
    help="How wide the edges are that are sharpened, in pixels.",
    group="Detail",
    copied_as="Sharpening",
    default=1.0,
    limits=(0.5, 3.0),
    shown_as=1,
    decimals=1,
    caption="Radius",
)
