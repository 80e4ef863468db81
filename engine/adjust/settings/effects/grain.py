from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Grain",
    help="Adds the grain of film.",
    group="Effects",
    limits=(0.0, 1.0),
)
