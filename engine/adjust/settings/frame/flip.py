from engine.adjust.adjustment import Adjustment

ADJUSTMENT = Adjustment(
    label="Flip",
    help="Mirrors the picture, left to right.",
    group="Frame",
    default=False,
    limits=None,
    is_valid=lambda value: isinstance(value, bool),
    rule="yes or no",
    parse=lambda text: bool(("no", "yes").index(text)),
)
