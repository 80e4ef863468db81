from engine.adjust.adjustment import Adjustment
from engine.adjust.names import is_name

ADJUSTMENT = Adjustment(
    label="Style",
    help="Which look is applied: natural, underwater, or one of your own.",
    group="Look",
    copied_as="Amount and style",
    default="natural",
    limits=None,
    is_valid=is_name,
    rule="a name, with no folder in it",
)
