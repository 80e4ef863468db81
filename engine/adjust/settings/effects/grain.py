from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Grain",
    help="Adds the grain of film.",
    group="Effects",
    copied_as="Grain",
    limits=(0.0, 1.0),
)
