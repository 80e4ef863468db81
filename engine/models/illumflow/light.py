"""IllumFlow at one pixel: a step along the path of its illumination."""

from engine.core.ops import Colour, Ops, Value

CEILING = 1.15  # the path is a straight line in logit(L / CEILING)
LEAST_VELOCITY = 0.05
_ABOVE_LUMA, _SPILL = 0.2, 0.3


def guide_of(brightest: Value, pivot: Value) -> Value:
    """What the coarse maps follow along edges. It spreads out the tones near the pivot, however dark."""
    return brightest / (brightest + pivot)


def relight(
    ops: Ops, colour: Colour, level: Value, shift: Value, added: Colour, scene_linear: bool
) -> list[Value]:
    """Move the illumination `level` by `shift`. Every channel rises with the shift, and stays put at 0.

    The light that comes is of the colour `added`: the pixel's own, or that with its cast mended.
    """
    gain = ops.exp(shift)
    if not scene_linear:  # the film curve is a shoulder already
        # A vivid blue has one channel at white, and would never move if that were its level.
        level = ops.least(level, 0.3 * colour[0] + 0.6 * colour[1] + 0.1 * colour[2] + _ABOVE_LUMA)
        gain = gain / (1.0 + (gain - 1.0) * ops.clamp(level, 0.0, 1.05) * (1 / CEILING))
    [gain] = ops.keep([gain])
    moves = [(gain - 1.0) * value for value in added]
    if not scene_linear:
        # Light that a full channel cannot take spills into the others, as it does on film.
        red, green, blue = (
            ops.most(v + m - ops.most(v, 1.0), 0.0) for v, m in zip(colour, moves, strict=True)
        )
        spill = _SPILL * ops.most(ops.most(red, green), blue)
        moves = ops.keep([move + spill for move in moves])
        moves = [_roll_off(ops, value, move) for value, move in zip(colour, moves, strict=True)]
    return ops.keep([value + move for value, move in zip(colour, moves, strict=True)])


def _roll_off(ops: Ops, value: Value, move: Value) -> Value:
    """Straight for half of the way to white, and then a parabola that levels out there."""
    room = ops.most(1.0 - value, 1e-6)
    move = ops.least(move, 1.5 * room)
    excess = ops.most(move - 0.5 * room, 0.0)
    return move - excess * excess / (2.0 * room)
