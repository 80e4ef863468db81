"""Eight bands of colour, and the settings that hold a number for each."""

from typing import Any, NamedTuple

from engine.adjust.adjustment import Adjustment
from engine.adjust.parts import with_parts


class Bands(NamedTuple):
    """Each is -1 to 1."""

    red: float = 0.0
    orange: float = 0.0
    yellow: float = 0.0
    green: float = 0.0
    aqua: float = 0.0
    blue: float = 0.0
    purple: float = 0.0
    magenta: float = 0.0


def by_band(**declared: Any) -> Adjustment:
    return with_parts(Bands(), group="Colour", **declared)
