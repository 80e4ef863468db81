from typing import NamedTuple

from engine.adjust.parts import with_parts


class Calibration(NamedTuple):
    """Each is -1 to 1. Above 0, a hue turns red toward yellow, green toward aqua and blue toward purple."""

    red_hue: float = 0.0
    red_saturation: float = 0.0
    green_hue: float = 0.0
    green_saturation: float = 0.0
    blue_hue: float = 0.0
    blue_saturation: float = 0.0
    shadow_tint: float = 0.0  # from green to magenta


ADJUSTMENT = with_parts(
    Calibration(),
    label="Calibration",
    help="Moves the three primaries, and so every colour that is mixed from them.",
    group="Colour",
)
