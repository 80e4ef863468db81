from engine.adjust.adjustment import Adjustment

# The signs that each gives to x and y.
FLIPS = {"none": (1, 1), "horizontal": (-1, 1), "vertical": (1, -1), "both": (-1, -1)}

ADJUSTMENT = Adjustment(
    label="Flip",
    help="Mirrors the turned picture. Horizontal swaps left and right.",
    group="Frame",
    copied_as="Rotation and flip",
    default="none",
    limits=None,
    is_valid=lambda value: isinstance(value, str) and value in FLIPS,
    rule="none, horizontal, vertical or both",
    parse=str,
)
