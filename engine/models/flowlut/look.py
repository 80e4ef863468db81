"""What a style decides for one photo."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import lerp, on_host
from engine.core.guided import LocalFit, fit_broadly
from engine.core.ops import NUMPY
from engine.models.flowlut.priors import prior_changes
from engine.models.flowlut.table import LUT_SIZE, add_table, flat_table, lattice
from engine.models.network import FLOW_STEPS, Style
from engine.models.small_copies import LUMA, colourfulness, to_grid


class Look(NamedTuple):
    weights: np.ndarray  # of the eight tables
    changes: np.ndarray  # (blue, green, red, 3)
    lifts: list[LocalFit]  # after each step of the flow


def look_up(picture: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """(1, 3, H, W), through a table."""
    return np.stack(add_table(NUMPY, picture.swapaxes(0, 1), flat_table(changes)), 1)


def toned(grey: np.ndarray, toning: np.ndarray) -> np.ndarray:
    levels = np.linspace(0, 1, len(toning))
    return np.stack([np.interp(grey, levels, channel) for channel in toning.T], -1, dtype=np.float32)


def decide_look(style: Style, small: np.ndarray, darkness: float, guide: np.ndarray, may_tone: bool) -> Look:
    """`small` is the photo as the meter has corrected it, and `guide` is that of the photo as shot.

    `may_tone` lets the style tint a black-and-white photo.
    """
    in_colour = 1.0 if may_tone else colourfulness(small)

    def grey_stays_grey(change: np.ndarray, axis: int) -> np.ndarray:
        return change if in_colour == 1 else lerp(change.mean(axis, keepdims=True), change, in_colour)

    weights, learnt, steering = map(on_host, style.blend(small, [darkness]))
    changes = grey_stays_grey(learnt + np.tensordot(weights, prior_changes(), 1), 3)
    if style.toning.any():  # on every colour, even those that its pairs lacked
        colours = lattice(LUT_SIZE)
        changes = toned((colours + changes) @ LUMA, style.toning) - colours
    grid = to_grid(small)
    if not style.refine:
        return Look(weights, changes, [LocalFit(0 * grid, 0 * grid)] * FLOW_STEPS)
    lifts = style.refine(grid, look_up(grid, changes), steering)
    return Look(weights, changes, [fit_broadly(grey_stays_grey(on_host(lift), 1), guide) for lift in lifts])
