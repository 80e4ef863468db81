"""What a style decides for one photo."""

from typing import NamedTuple

from torch import Tensor

from engine.flowlut.bank import apply_changes
from engine.flowlut.flow import lift_fit
from engine.flowlut.model import FlowLUT
from engine.guided import LocalFit, smoothstep
from engine.illumflow.stops import stops_between
from engine.render.look import bend
from engine.render.ops import TORCH
from engine.thumbnails import brightest, colourfulness, to_grid

LOW_KEY_STOPS = 0.6


class Look(NamedTuple):
    weights: Tensor  # of the eight tables
    changes: Tensor  # (1, channel, blue, green, red)
    lifts: list[LocalFit]  # after each step of the flow


def decide_look(style: FlowLUT, small: Tensor, guide: Tensor) -> Look:
    """`small` is the photo at its suggested t, and `guide` is that of the photo as shot, on the grid."""
    in_colour = colourfulness(small)

    def grey_stays_grey(change: Tensor) -> Tensor:
        return change.mean(1, keepdim=True).lerp(change, in_colour)

    weights = style.generator(small)
    changes = grey_stays_grey(style.bank.blend(weights))
    grid = to_grid(small)
    looked_up = apply_changes(grid, changes)
    lifts = [grey_stays_grey(lift) for lift in style.flow(grid, looked_up)]
    share = _restraint(grid, bend(TORCH, looked_up, lifts[-1]))
    return Look(weights[0], share * changes, [lift_fit(share * lift, guide) for lift in lifts])


def _restraint(before: Tensor, after: Tensor) -> float:
    """The share of the look to keep. What is still dark at its suggested t is meant to be: it is night."""
    stops = LOW_KEY_STOPS + 3 * float(smoothstep(brightest(before).mean(), 0.13, 0.25))
    share = 1.0
    for _ in range(3):
        share = min(share * stops / max(stops_between(before, before.lerp(after, share)), 1e-3), 1)
    return share
