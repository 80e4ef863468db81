"""FMMEF's arithmetic at one scale, written once for numpy, torch and Halide.

Each function takes planes that are zero outside the picture, and spoils a MARGIN all round.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from engine.core.arrays import Array, astype, full_scale, namespace
from engine.core.ops import Colour, Ops, Value, dot, ops_for, total

EPSILON = 1e-12
RADIUS = 4  # of the 9x9 window
MARGIN = 2 * RADIUS  # a pixel's detail depends on the means of means
KNEE = 0.04  # the roll-off bends from this far inside 0..1 to this far outside

WindowSum = Callable[[Value], Value]


class Coverage(NamedTuple):
    """Near the picture's edges. Each is the product of a line down and a line across."""

    share: Value  # one over the number of the window's pixels that lie inside
    inside: Value  # 1, or 0 outside
    coarse_share: Value  # one over the number of the window's pixels that the coarser scale gives


def roll_off(ops: Ops, value: Value) -> Value:
    """Into 0..1, along a parabola at each end."""
    value = ops.clamp(value, -KNEE, 1 + KNEE)
    excess = value - ops.clamp(value, KNEE, 1 - KNEE)
    return value - excess * ops.absolute(excess) * (1 / (4 * KNEE))


def local_mean(window_sum: WindowSum, channels: Colour, share: Value) -> Value:
    return window_sum(total(channels)) * (share * (1 / len(channels)))


def fuse_scale(
    ops: Ops, window_sum: WindowSum, frames: Sequence[Colour], coarse: Value, coverage: Coverage
) -> Colour:
    """The frames' fused detail, on the coarser scale's result, which lies among zeros."""
    frames = [ops.keep(frame) for frame in frames]
    means = [local_mean(window_sum, frame, coverage.share) for frame in frames]
    squares = [local_mean(window_sum, [value * value for value in frame], coverage.share) for frame in frames]
    # The floor stands for the paper's ε, whose fourth power is too small for float32.
    strengths = [
        ops.sqrt(ops.most(square - mean * mean, 1e-20)) for square, mean in zip(squares, means, strict=True)
    ]
    kept = ops.keep([*strengths, *means])
    strengths, means = list(kept[: len(frames)]), list(kept[len(frames) :])
    cubes = [strength * strength * strength for strength in strengths]
    faint = len(frames) * EPSILON / (81 * len(frames[0])) ** 2  # since a strength lacks the window's size
    [scale] = ops.keep([reduce(ops.most, strengths) * coverage.inside / (dot(cubes, strengths) + faint)])
    gains = [window_sum(cube * scale) * coverage.share for cube in cubes]
    base = window_sum(coarse) * coverage.coarse_share - window_sum(dot(cubes, means) * scale) * coverage.share
    return [dot(gains, channel) + base for channel in zip(*frames, strict=True)]


def window_sum_of(plane: Array) -> Array:
    """Nine is three threes, which saves half of the additions. What rolls round lands in the margin."""
    xp = namespace(plane)
    for axis, step in ((0, 1), (0, 3), (1, 1), (1, 3)):
        plane = plane + xp.roll(plane, step, axis) + xp.roll(plane, -step, axis)
    return plane


class Stencils:
    """In numpy or torch, on bands with a MARGIN. `down` and `across` are a `Coverage`'s lines."""

    multiple = 2  # of the sides that it takes, less the margins

    def halve(self, band: Array, down: Array, across: Array) -> Array:
        """The local mean, at even rows and columns."""
        means = local_mean(window_sum_of, _channels(band), down[0, :, None] * across[0])
        return means[MARGIN:-MARGIN:2, MARGIN:-MARGIN:2]

    def fuse(self, bands: Sequence[Array], coarse: Array, down: Array, across: Array) -> Array:
        """Rolled off, and in 16 bits if the bands are whole numbers."""
        ops, coverage = ops_for(coarse), Coverage(*(down[:, :, None] * across[:, None]))
        colour = fuse_scale(ops, window_sum_of, list(map(_channels, bands)), coarse, coverage)
        inner = [roll_off(ops, value[MARGIN:-MARGIN, MARGIN:-MARGIN]) for value in colour]
        fused = namespace(coarse).stack(inner, 2)
        return astype(fused * 65535 + 0.5, "int32") if is_integer(bands[0]) else fused


def is_integer(band: Array) -> bool:
    return "float" not in str(band.dtype)


def _channels(band: Array) -> list[Array]:
    scale = 1 / full_scale(band) if is_integer(band) else 1.0
    return [astype(band[..., channel], "float32") * scale for channel in range(band.shape[2])]
