from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Rotation",
    help="Quarter turns, clockwise.",
    group="Frame",
    copied_as="Rotation and flip",
    default=0,
    limits=(0, 3),
    is_whole=True,
    parse=int,
)
