from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Grain size",
    help="From fine grain to coarse.",
    group="Effects",
    copied_as="Grain",
    default=0.25,
    limits=(0.0, 1.0),
    caption="Size",
)
