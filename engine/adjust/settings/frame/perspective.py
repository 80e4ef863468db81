from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Vertical",
    help="Stands leaning buildings upright. Above 0 widens the top.",
    group="Frame",
    copied_as="Straighten and perspective",
)
