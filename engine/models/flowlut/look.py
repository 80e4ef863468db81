"""What a style decides for one photo."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import lerp, on_host
from engine.core.guided import LocalFit, fit_broadly
from engine.core.ops import NUMPY
from engine.models.flowlut.limits import fill_light, share_within
from engine.models.flowlut.priors import prior_changes
from engine.models.flowlut.table import add_table, bend, flat_table
from engine.models.network import Style
from engine.models.small_copies import colourfulness, to_grid


class Look(NamedTuple):
    weights: np.ndarray  # of the eight tables
    changes: np.ndarray  # (blue, green, red, 3)
    lifts: list[LocalFit]  # after each step of the flow


def look_up(picture: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """(1, 3, H, W), through a table."""
    return np.stack(add_table(NUMPY, picture.swapaxes(0, 1), flat_table(changes)), 1)


def decide_look(
    style: Style, small: np.ndarray, guide: np.ndarray, stops: float | None, may_tone: bool
) -> Look:
    """`small` is the photo at its suggested t, and `guide` is that of the photo as shot, on the grid.

    `stops` is how far the look may move it, and how far a backlit one is filled. `may_tone` lets it tint
    a black-and-white photo.
    """
    in_colour = 1.0 if may_tone else colourfulness(small)

    def grey_stays_grey(change: np.ndarray, axis: int) -> np.ndarray:
        return change if in_colour == 1 else lerp(change.mean(axis, keepdims=True), change, in_colour)

    weights, learnt = map(on_host, style.blend(small))
    changes = grey_stays_grey(learnt + np.tensordot(weights, prior_changes(), 1), 3)
    grid = to_grid(small)
    looked_up = look_up(grid, changes)
    lifts = [grey_stays_grey(on_host(lift), 1) for lift in style.refine(grid, looked_up)]
    if stops is not None:
        styled = bend(NUMPY, looked_up, lifts[-1])
        share = share_within(stops, grid, lambda share: lerp(grid, styled, share))
        fill = fill_light(grid, lerp(grid, styled, share), stops)
        changes, lifts = share * changes, [share * lift + fill for lift in lifts]
    return Look(weights, changes, [fit_broadly(lift, guide) for lift in lifts])
