"""FlowLUT at one pixel: the blended table, and then the local refinement."""

from engine.render.ops import Colour, Ops, Value

LUT_SIZE = 33
_RED, _GREEN, _BLUE = 3, 3 * LUT_SIZE, 3 * LUT_SIZE**2  # strides in a flat (blue, green, red, channel) table


def add_table(ops: Ops, colour: Colour, changes: Value) -> Colour:
    """Tetrahedral interpolation. Outside 0..1, a colour gets the change of the nearest one inside."""
    places = [ops.clamp(value, 0.0, 1.0) * (LUT_SIZE - 1) for value in colour]
    cells = [ops.whole(ops.least(place, LUT_SIZE - 2.0)) for place in places]
    red, green, blue = (place - cell for place, cell in zip(places, cells, strict=True))
    high, low = ops.most(ops.most(red, green), blue), ops.least(ops.least(red, green), blue)
    middle = red + green + blue - high - low

    first = cells[0] * _RED + cells[1] * _GREEN + cells[2] * _BLUE
    last = first + (_RED + _GREEN + _BLUE)
    second = first + ops.where(red >= high, _RED, ops.where(green >= high, _GREEN, _BLUE))
    third = last - ops.where(blue <= low, _BLUE, ops.where(green <= low, _GREEN, _RED))
    corners = ((first, 1.0 - high), (second, high - middle), (third, middle - low), (last, low))
    return [
        sum((weight * ops.fetch(changes, index + channel) for index, weight in corners), value)
        for channel, value in enumerate(colour)
    ]


def bend(ops: Ops, value: Value, lift: Value) -> Value:
    """Pins black and white and never reverses tones, so it leaves no blotch on a darkened photo."""
    inside = ops.clamp(value, 0.0, 1.0)
    return value + ops.clamp(lift, -1.0, 1.0) * inside * (1.0 - inside)
