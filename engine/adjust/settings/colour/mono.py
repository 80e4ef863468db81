from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Black and white",
    help="From colour to black and white.",
    group="Colour",
    limits=(0.0, 1.0),
    caption="B & W",
)
