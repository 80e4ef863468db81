from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Exposure",
    help="How much light: 0 is as shot, and more is brighter.",
    group="Exposure",
    default=None,
    limits=(-2.0, 2.0),
    shown_as=1,
    decimals=2,
    track=("#111111", "#707070", "#f4f4f4"),
)
