from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Tint",
    help="From green to magenta.",
    group="Colour",
    copied_as="Warmth and tint",
    default=None,
    track=("#54a060", "#808080", "#b060a8"),
    cone_gains=(0.11, -0.09, 0.30),
)
