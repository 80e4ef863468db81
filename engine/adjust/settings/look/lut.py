from engine.adjust.adjustment import Adjustment
from engine.adjust.names import Lut

ADJUSTMENT = Adjustment(
    label="LUT",
    help="A .cube file that is applied last, to the finished picture.",
    group="Look",
    is_grade=True,
    default=None,
    limits=None,
    is_valid=lambda value: isinstance(value, Lut),
    rule="a LUT",
)
