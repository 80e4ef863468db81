from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Vibrance",
    help="Strengthens muted colours most, and spares skin.",
    group="Colour",
    copied_as="Vibrance and saturation",
)
