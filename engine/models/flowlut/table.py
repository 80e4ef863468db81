"""FlowLUT at one pixel: the blended table, and then the local refinement."""

import numpy as np

from engine.core.ops import Colour, Ops, Value

LUT_SIZE = 33


def lattice(side: int) -> np.ndarray:
    """The table that changes nothing: (blue, green, red, 3)."""
    steps = np.linspace(0, 1, side, dtype=np.float32)
    return np.stack(np.meshgrid(steps, steps, steps, indexing="ij")[::-1], -1)


def flat_table(changes: np.ndarray) -> np.ndarray:
    """(blue, green, red, 3), as `add_table` takes it: with a spare number, so that a colour loads as four."""
    flat = np.zeros(changes.size + 1, np.float32)
    np.stack([*changes.reshape(-1, 3).T], 1, out=flat[:-1].reshape(-1, 3))  # quick even from planes
    return flat


def add_table(ops: Ops, colour: Colour, changes: Value, size: Value = float(LUT_SIZE)) -> list[Value]:
    """Tetrahedral interpolation. Outside 0..1, a colour gets the change of the nearest one inside."""
    red_step, green_step, blue_step = 3.0, 3.0 * size, 3.0 * size * size
    places = [ops.clamp(value, 0.0, 1.0) * (size - 1.0) for value in colour]
    cells = [ops.floor(ops.least(place, size - 2.0)) for place in places]
    red, green, blue = (place - cell for place, cell in zip(places, cells, strict=True))
    high, low = ops.most(ops.most(red, green), blue), ops.least(ops.least(red, green), blue)
    middle = red + green + blue - high - low

    first = cells[0] * red_step + cells[1] * green_step + cells[2] * blue_step
    last = first + (red_step + green_step + blue_step)
    second = ops.where(red >= high, first + red_step, first + ops.where(green >= high, green_step, blue_step))
    third = ops.where(blue <= low, last - blue_step, last - ops.where(green <= low, green_step, red_step))
    corners = [ops.whole(corner) for corner in (first, second, third, last)]
    return ops.add_mix(colour, changes, corners, [1.0 - high, high - middle, middle - low, low])


def bend(ops: Ops, value: Value, lift: Value) -> Value:
    """Pins black and white and never reverses tones, so it leaves no blotch on a darkened photo."""
    inside = ops.clamp(value, 0.0, 1.0)
    return value + ops.clamp(lift, -1.0, 1.0) * inside * (1.0 - inside)
