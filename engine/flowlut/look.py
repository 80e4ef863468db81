"""What a style decides for one photo."""

from typing import NamedTuple

from torch import Tensor

from engine.flowlut.bank import apply_changes
from engine.flowlut.flow import lift_fit
from engine.flowlut.limits import fill_light, share_within
from engine.flowlut.model import FlowLUT
from engine.guided import LocalFit
from engine.render.look import bend
from engine.render.ops import TORCH
from engine.thumbnails import colourfulness, to_grid


class Look(NamedTuple):
    weights: Tensor  # of the eight tables
    changes: Tensor  # (1, channel, blue, green, red)
    lifts: list[LocalFit]  # after each step of the flow


def decide_look(style: FlowLUT, small: Tensor, guide: Tensor, stops: float | None) -> Look:
    """`small` is the photo at its suggested t, and `guide` is that of the photo as shot, on the grid.

    `stops` is how far the look may move it, and how far a backlit one is filled.
    """
    in_colour = colourfulness(small)

    def grey_stays_grey(change: Tensor) -> Tensor:
        return change.mean(1, keepdim=True).lerp(change, in_colour)

    weights = style.generator(small)
    changes = grey_stays_grey(style.bank.blend(weights))
    grid = to_grid(small)
    looked_up = apply_changes(grid, changes)
    lifts = [grey_stays_grey(lift) for lift in style.flow(grid, looked_up)]
    if stops is not None:
        styled = bend(TORCH, looked_up, lifts[-1])
        share = share_within(stops, grid, lambda share: grid.lerp(styled, share))
        fill = fill_light(grid, grid.lerp(styled, share), stops)
        changes, lifts = share * changes, [share * lift + fill for lift in lifts]
    return Look(weights[0], changes, [lift_fit(lift, guide) for lift in lifts])
