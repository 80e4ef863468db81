from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Horizontal",
    help="Squares up a wall that was shot from one side.",
    group="Frame",
    copied_as="Straighten and perspective",
)
