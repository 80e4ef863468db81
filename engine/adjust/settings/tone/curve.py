from itertools import pairwise
from typing import NamedTuple

import numpy as np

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


def follow(points: Points, values: np.ndarray) -> np.ndarray:
    """A smooth curve that never overshoots a point: Fritsch and Butland's cubic."""
    xs, ys = np.transpose(points)
    widths = np.diff(xs).clip(1e-9)
    chords = np.diff(ys) / widths
    before, after = chords[:-1], chords[1:]
    share = (1 + widths[1:] / (widths[:-1] + widths[1:])) / 3
    is_level = before * after <= 0
    inner = before * after / np.where(is_level, np.inf, share * after + (1 - share) * before)
    # The ends do not bend, as with a draughtsman's spline.
    ends = 1.5 * chords[[0, -1]] - 0.5 * (inner if len(inner) else chords)[[0, -1]]
    slopes = np.r_[ends[0], inner, ends[1]]
    at = (np.searchsorted(xs, values) - 1).clip(0, len(widths) - 1)
    along = ((values - xs[at]) / widths[at]).clip(0, 1)
    bulge = (1 - along) * (slopes[at] - chords[at]) - along * (slopes[at + 1] - chords[at])
    return (ys[at] + widths[at] * along * (chords[at] + (1 - along) * bulge)).clip(0, 1)


def _curve(tones: np.ndarray, curves: Curves) -> np.ndarray:
    channels = zip(curves[1:], follow(curves.luminance, tones.T), strict=True)
    return np.stack([follow(points, values) for points, values in channels], 1)


def _mix_points(start: Points, end: Points, share: float) -> Points:
    xs = np.unique([x for x, _ in start + end])
    xs = xs if len(xs) <= MOST_POINTS else np.linspace(0, 1, MOST_POINTS)
    ys = (1 - share) * follow(start, xs) + share * follow(end, xs)
    return start if start == end else tuple(zip(xs.tolist(), ys.clip(0, 1).tolist(), strict=True))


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
    section="Curve",
    is_grade=True,
    default=Curves(),
    limits=None,
    is_valid=lambda curves: isinstance(curves, Curves) and all(map(_is_curve, curves)),
    rule=f"NAME=IN:OUT/IN:OUT/…,… with 2 to {MOST_POINTS} points from left to right, within 0 to 1, "
    "for luminance, red, green or blue",
    parse=lambda text: parse_parts(Curves(), text, _parse_points),
    between=lambda start, end, share: Curves(*map(_mix_points, start, end, [share] * 4)),
    tones=_curve,
)
