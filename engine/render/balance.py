"""White balance at one pixel. A blown highlight has lost the light's colour, so it takes none."""

from functools import reduce

from engine.core.ops import Colour, Ops, Value, ops_for

_BLOWN = 0.99  # of white, since compression leaves a clipped area a little under it
_APPROACH = 0.45  # how far below that the gains start to meet, as a share of how far apart they are
_LEAST_APPROACH = 0.02


def balance_table(gains: Colour, white: float, ceiling: float) -> list[Value]:
    """For working colour that was clipped at `white`, and that shows nothing brighter than `ceiling`.

    Toward white the weaker channels catch up with the strongest, so that none falls as the light grows.
    """
    ops = ops_for(gains[0])
    shared = ops.least(reduce(ops.most, gains), ceiling / white)
    approach = white * ops.most(_APPROACH * (1 - reduce(ops.least, gains) / shared), _LEAST_APPROACH)
    catching_up = (ops.most(shared - gain, 0.0) for gain in gains)
    return [*gains, *catching_up, 1 / approach, 1 - _BLOWN * white / approach, ceiling]


def balanced(ops: Ops, colour: Colour, brightest: Value, table: Value, scene_linear: bool) -> list[Value]:
    dimmest = ops.least(ops.least(colour[0], colour[1]), colour[2])
    near = ops.clamp(dimmest * table[6] + table[7], 0.0, 1.0)
    blown = near * near * (3.0 - 2.0 * near)
    colour = [value * (table[c] + blown * table[3 + c]) for c, value in enumerate(colour)]
    if scene_linear:  # the film curve has room for any light
        return colour
    ceiling = table[8] + (brightest - dimmest)  # a vivid colour may pass it, into a wider gamut
    return [ops.least(value, ceiling) for value in colour]
