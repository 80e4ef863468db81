"""What a style decides for one photo."""

from typing import NamedTuple

from torch import Tensor

from engine.flowlut.bank import apply_changes
from engine.flowlut.flow import lift_fit
from engine.flowlut.model import FlowLUT
from engine.guided import LocalFit, smoothstep
from engine.thumbnails import luma, to_grid


class Look(NamedTuple):
    weights: Tensor  # of the eight tables
    changes: Tensor  # (1, channel, blue, green, red)
    lifts: list[LocalFit]  # after each step of the flow


def decide_look(style: FlowLUT, small: Tensor, guide: Tensor) -> Look:
    """`small` is the photo at its suggested t, and `guide` is that of the photo as shot, on the grid."""
    colourfulness = smoothstep((small - luma(small)).abs().amax(1).quantile(0.995), 0.004, 0.015)

    def grey_stays_grey(change: Tensor) -> Tensor:
        return change.mean(1, keepdim=True).lerp(change, colourfulness)

    weights = style.generator(small)
    changes = grey_stays_grey(style.bank.blend(weights))
    grid = to_grid(small)
    lifts = style.flow(grid, apply_changes(grid, changes))
    return Look(weights[0], changes, [lift_fit(grey_stays_grey(lift), guide) for lift in lifts])
