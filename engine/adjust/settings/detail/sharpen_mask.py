from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Sharpen mask",
    help="Keeps sharpening off faint texture, such as skin. Noise is spared even at 0.",
    group="Detail",
    copied_as="Sharpening",
    default=0.25,
    limits=(0.0, 1.0),
    caption="Mask",
)
