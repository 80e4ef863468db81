"""FlowLUT at one pixel: the blended table, and then the local refinement."""

from engine.render.ops import Colour, Ops, Value

LUT_SIZE = 33


def add_table(ops: Ops, colour: Colour, changes: Value, size: Value = LUT_SIZE) -> Colour:
    """Tetrahedral interpolation. Outside 0..1, a colour gets the change of the nearest one inside."""
    red_step, green_step, blue_step = (
        3,
        3 * size,
        3 * size * size,
    )  # in a flat (blue, green, red, channel) table
    places = [ops.clamp(value, 0.0, 1.0) * (size - 1.0) for value in colour]
    cells = [ops.whole(ops.least(place, size - 2.0)) for place in places]
    red, green, blue = (place - cell for place, cell in zip(places, cells, strict=True))
    high, low = ops.most(ops.most(red, green), blue), ops.least(ops.least(red, green), blue)
    middle = red + green + blue - high - low

    first = cells[0] * red_step + cells[1] * green_step + cells[2] * blue_step
    last = first + (red_step + green_step + blue_step)
    second = first + ops.where(red >= high, red_step, ops.where(green >= high, green_step, blue_step))
    third = last - ops.where(blue <= low, blue_step, ops.where(green <= low, green_step, red_step))
    corners = ((first, 1.0 - high), (second, high - middle), (third, middle - low), (last, low))
    return [
        sum((weight * ops.fetch(changes, index + channel) for index, weight in corners), value)
        for channel, value in enumerate(colour)
    ]


def bend(ops: Ops, value: Value, lift: Value) -> Value:
    """Pins black and white and never reverses tones, so it leaves no blotch on a darkened photo."""
    inside = ops.clamp(value, 0.0, 1.0)
    return value + ops.clamp(lift, -1.0, 1.0) * inside * (1.0 - inside)
