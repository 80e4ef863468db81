from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Horizontal",
    help="Squares up a wall that was shot from one side. Above 0 enlarges the left.",
    group="Frame",
    copied_as="Straighten and perspective",
)
