from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Warmth",
    help="From blue to amber.",
    group="Colour",
    copied_as="Warmth and tint",
    default=None,
    track=("#4f78b8", "#808080", "#c49a48"),
    cone_gains=(0.165, -0.10, -0.81),  # a strength of 1 is most of the way from daylight to tungsten
)
