"""Cutting a run of exposures of one scene into the brackets that a camera or a person would shoot."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from engine.fusion.stops import FEWEST_FRAMES, MOST_FRAMES

LEAST_STEP = 0.25  # stops; cameras go down to a third
_LEAST_RANGE, _LEAST_PAIR = 0.6, 0.9
_EVEN = 1.7  # the widest step over the narrowest, which rounded shutter speeds stretch


class Exposure(NamedTuple):
    stops: float  # from any fixed level
    bias: float | None = None
    pause: float = 0.0  # seconds since the frame before
    stated: bool = True  # by the camera, rather than judged from the picture


def split_run(run: Sequence[Exposure]) -> list[range]:
    """The likeliest brackets. Places that are in none are single photos."""
    best: list[tuple[float, list[range]]] = [(0.0, [])]  # for each length of the run's start
    for end in range(1, len(run) + 1):
        choices = [best[-1]]
        for start in range(max(end - MOST_FRAMES, 0), end - FEWEST_FRAMES + 1):
            if score := _score(run[start:end]):
                choices.append((best[start][0] + score, [*best[start][1], range(start, end)]))
        best.append(max(choices, key=lambda choice: choice[0]))
    return best[-1][1]


def _score(exposures: Sequence[Exposure]) -> float:
    """0 for no bracket. It grows faster than the count, so that a true bracket is never cut in two."""
    levels = [exposure.stops for exposure in exposures]
    steps = [high - low for low, high in pairwise(sorted(levels))]
    biases = {exposure.bias for exposure in exposures}
    if min(steps) < LEAST_STEP or sum(steps) < (_LEAST_RANGE if len(steps) > 1 else _LEAST_PAIR):
        return 0.0
    if 1 < len(biases) < len(exposures):
        return 0.0
    pauses = [exposure.pause for exposure in exposures[1:]]
    marks = (
        _is_camera_order(levels),
        max(steps) < _EVEN * min(steps) or not exposures[0].stated,
        max(pauses) <= 2 + 3 * median_low(pauses),
    )
    regularity = 0 if len(exposures) == 2 else (0.1, 0.2, 0.4, 1)[sum(marks)]
    return len(exposures) ** (1 + regularity) - sum(pauses) / 1000  # a tie goes to the quicker frames


def _is_camera_order(levels: Sequence[float]) -> bool:
    """One way; or the metered frame first, and then one way, outwards, or outwards on each side in turn."""
    ranks = [sorted(levels).index(level) for level in levels]
    if _one_way(ranks):
        return True
    away = [rank - ranks[0] for rank in ranks[1:]]
    distances, half = list(map(abs, away)), list(range(1, len(away) // 2 + 1))
    return abs(2 * ranks[0] - len(away)) <= 1 and (
        _one_way(away) or _one_way(distances) or distances == 2 * half
    )


def _one_way(values: Sequence[int]) -> bool:
    return list(values) in (sorted(values), sorted(values, reverse=True))
