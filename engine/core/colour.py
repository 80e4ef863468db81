"""Between stored values, working colour and output colour.

Working colour has sRGB's primaries and is never clamped. It is sRGB-encoded, or, for RAW and HDR, the square
root of the scene's light. Both mirror at zero, where wide-gamut colours lie.
"""

import numpy as np

from engine.core.ops import Colour, Ops, Value
from engine.core.photo import FINE_POINTS

FILM_REACH = 4.0  # the film table ends here: the square root of the brightest light
SRGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def mirrored(ops: Ops, magnitude: Value, sign: Value) -> Value:
    return ops.where(sign < 0, -magnitude, magnitude)


def encode_srgb(ops: Ops, linear: Value) -> Value:
    size = ops.absolute(linear)
    curved = 1.055 * ops.power(ops.most(size, 0.003), 1 / 2.4) - 0.055
    return mirrored(ops, ops.where(size <= 0.0031308, 12.92 * size, curved), linear)


def decode_srgb(ops: Ops, encoded: Value) -> Value:
    size = ops.absolute(encoded)
    curved = ops.power((size + 0.055) * (1 / 1.055), 2.4)
    return mirrored(ops, ops.where(size <= 0.04045, size * (1 / 12.92), curved), encoded)


def transform(matrix: Value, colour: Colour) -> list[Value]:
    """By a flat 3x3 matrix."""
    red, green, blue = colour
    return [matrix[row] * red + matrix[row + 1] * green + matrix[row + 2] * blue for row in (0, 3, 6)]


def follow_curve(ops: Ops, curve: Value, value: Value) -> Value:
    return ops.fetch(curve, ops.whole(ops.clamp(value, 0.0, 1.0) * (FINE_POINTS - 1) + 0.5))


def to_working(
    ops: Ops, stored: Colour, curve: Value | None, matrix: Value, scene_linear: bool
) -> list[Value]:
    decoded = stored if curve is None else ops.keep([follow_curve(ops, curve, v) for v in stored])
    linear = transform(matrix, decoded)
    if scene_linear:
        return [mirrored(ops, ops.sqrt(ops.absolute(value)), value) for value in linear]
    return [encode_srgb(ops, value) for value in linear]


def through_film(ops: Ops, colour: Colour, film: Value) -> list[Value]:
    return [mirrored(ops, follow_curve(ops, film, ops.absolute(v) * (1 / FILM_REACH)), v) for v in colour]


def to_output(ops: Ops, colour: Colour, matrix: Value, gamma: Value | None) -> list[Value]:
    linear = transform(matrix, [decode_srgb(ops, value) for value in colour])
    if gamma is None:
        return [encode_srgb(ops, value) for value in linear]
    return [ops.power(ops.most(value, 1e-15), 1.0 / gamma) for value in linear]
