from itertools import pairwise
from typing import NamedTuple

from engine.adjust.adjustment import Adjustment
from engine.adjust.parts import parse_parts

Points = tuple[tuple[float, float], ...]  # (in, out) in sRGB's values from 0 to 1, from left to right
STRAIGHT: Points = ((0.0, 0.0), (1.0, 1.0))
MOST_POINTS = 32


class Curves(NamedTuple):
    """Each is level beyond its first and last points."""

    luminance: Points = STRAIGHT  # goes first
    red: Points = STRAIGHT
    green: Points = STRAIGHT
    blue: Points = STRAIGHT


def _is_curve(points: Points) -> bool:
    return (
        2 <= len(points) <= MOST_POINTS
        and all(0 <= x <= 1 and 0 <= y <= 1 for x, y in points)
        and all(left[0] < right[0] for left, right in pairwise(points))
    )


def _parse_points(_channel: str, text: str) -> Points:
    return tuple((float(x), float(y)) for x, y in (point.split(":") for point in text.split("/")))


ADJUSTMENT = Adjustment(
    label="Curve",
    help="A smooth curve through your points, for luminance and for each channel.",
    group="Tone",
    default=Curves(),
    limits=None,
    is_valid=lambda curves: isinstance(curves, Curves) and all(map(_is_curve, curves)),
    rule=f"NAME=IN:OUT/IN:OUT/…,… with 2 to {MOST_POINTS} points from left to right, within 0 to 1, "
    "for luminance, red, green or blue",
    parse=lambda text: parse_parts(Curves(), text, _parse_points),
)
