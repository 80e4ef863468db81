from engine.adjust.adjustment import Adjustment
from engine.adjust.shades import Move

ADJUSTMENT = Adjustment(
    label="Black and white",
    help="From colour to black and white.",
    group="Colour",
    is_grade=True,
    limits=(0.0, 1.0),
    caption="B & W",
    shades=lambda _, value: Move(greying=value),
)
