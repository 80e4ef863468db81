from typing import NamedTuple

from engine.adjust.adjustment import Adjustment
from engine.adjust.parts import parse_parts


class Wheel(NamedTuple):
    hue: float = 0.0  # 0 to 360, as on a colour picker: 0 is red, 120 green and 240 blue
    saturation: float = 0.0  # 0 to 1
    lightness: float = 0.0  # -1 to 1


class Grading(NamedTuple):
    shadows: Wheel = Wheel()
    midtones: Wheel = Wheel()
    highlights: Wheel = Wheel()
    overall: Wheel = Wheel()
    balance: float = 0.0  # -1 to 1. Above 0, more of the picture counts as highlights
    blending: float = 0.5  # 0 to 1: how far the three ranges overlap


def _is_valid(grading: object) -> bool:
    return (
        isinstance(grading, Grading)
        and all(0 <= hue <= 360 and 0 <= share <= 1 and -1 <= light <= 1 for hue, share, light in grading[:4])
        and -1 <= grading.balance <= 1
        and 0 <= grading.blending <= 1
    )


def _parse_part(name: str, text: str) -> Wheel | float:
    if name in ("balance", "blending"):
        return float(text)
    if text.count(":") not in (1, 2):
        raise ValueError(text)
    return Wheel(*map(float, text.split(":")))


ADJUSTMENT = Adjustment(
    label="Grading",
    help="Tints the shadows, midtones and highlights, each with a colour of its own.",
    group="Colour",
    default=Grading(),
    limits=None,
    is_valid=_is_valid,
    rule="NAME=VALUE,… with HUE:SATURATION:LIGHTNESS (0 to 360, 0 to 1, and -1 to 1 or left out) for "
    "shadows, midtones, highlights or overall, -1 to 1 for balance, and 0 to 1 for blending",
    parse=lambda text: parse_parts(Grading(), text, _parse_part),
)
