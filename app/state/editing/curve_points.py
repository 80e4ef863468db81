"""Adding, moving and removing the points of a curve, which stay in order."""

from bisect import bisect

from engine.adjust.settings.tone.curve import MOST_POINTS, STRAIGHT, Points

GAP = 0.01  # the least between two points, from left to right


def with_point(points: Points, x: float, y: float) -> tuple[Points, int] | None:
    """And its index. `None` if there is no room."""
    if len(points) == MOST_POINTS or any(abs(x - other) < GAP for other, _ in points):
        return None
    at = bisect(points, (x, y))
    return moved_point((*points[:at], (x, y), *points[at:]), at, x, y), at


def moved_point(points: Points, at: int, x: float, y: float) -> Points:
    was = points[at][0]  # a preset's points may lie closer
    left = min(points[at - 1][0] + GAP, was) if at else 0.0
    right = max(points[at + 1][0] - GAP, was) if at + 1 < len(points) else 1.0
    point = min(max(round(x, 3), left), right), min(max(round(y, 3), 0.0), 1.0)
    return (*points[:at], point, *points[at + 1 :])


def without_point(points: Points, at: int) -> Points:
    """An end goes back to its corner."""
    corner = (STRAIGHT[0],) if at == 0 else (STRAIGHT[1],) if at == len(points) - 1 else ()
    return (*points[:at], *corner, *points[at + 1 :])
