"""Which frames a bracket may have. Checked before anything heavy is imported."""

from collections.abc import Sequence

FURTHEST_STOP = 4.0
FEWEST_FRAMES, MOST_FRAMES = 2, 15


def check_frame_count(count: int) -> None:
    if not FEWEST_FRAMES <= count <= MOST_FRAMES:
        raise ValueError(f"a fusion takes {FEWEST_FRAMES} to {MOST_FRAMES} frames, not {count}")


def check_stops(stops: Sequence[float]) -> None:
    for stop in stops:
        if not abs(stop) <= FURTHEST_STOP:
            raise ValueError(f"stops must be between -{FURTHEST_STOP:g} and {FURTHEST_STOP:g}, not {stop:g}")
    if len({round(stop, 1) for stop in stops}) < len(stops):
        raise ValueError("two of the stops are the same to a tenth, and would get the same name")


def even_stops(count: int, spacing: float) -> list[float]:
    """About 0, leaving out any that lie too far."""
    stops = (spacing * (place - (count - 1) / 2) for place in range(count))
    return [stop for stop in stops if abs(stop) <= FURTHEST_STOP + 1e-9]
