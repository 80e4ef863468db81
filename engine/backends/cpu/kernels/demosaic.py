"""From a Bayer mosaic's counts to linear RGB.

Green minus the other colour is estimated along rows and along columns, after Hamilton and Adams. The four
sides' estimates are mixed by how steady each is, as in Pekkucuksen and Altunbasak's threshold-free method.
All of it is done on square roots, where an edge between two colours rings far less than in linear light.

x and y count cells of 2x2 sites, with red first. A site is named by its offset from its cell's red.
"""

from collections.abc import Callable, Sequence
from functools import partial

import halide as hl

from engine.backends.cpu.kernels.ops import LANES, Stages, c, x, y
from engine.core.colour import transform
from engine.core.ops import Value, dot, total

Site = tuple[int, int]
Field = Callable[[int, int], Value]  # a value for each site

_RED, _BLUE = (0, 0), (1, 1)
_CELL = (_RED, (1, 0), (0, 1), _BLUE)
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_CORNERS = ((1, 1), (-1, 1), (1, -1), (-1, -1))
_TOE = 0.004  # of white. Keeps the root nearly straight in the noise, which it would otherwise darken
_CURVATURE = 1 / 6  # Hamilton and Adams's quarter overshoots in saturated colour


def define(tile_rows: int, tile_columns: int) -> tuple[Value, list[Value]]:
    """`blacks` and `gains` are for a cell's sites, and bring white to 1. `matrix` goes on to 16 bits."""
    mosaic = hl.ImageParam(hl.UInt(16), 2)
    blacks, gains, matrix, ceiling = numbers = [hl.ImageParam(hl.Float(32), 1) for _ in range(4)]
    stages = Stages()

    def balanced(i: int, j: int) -> Value:
        light = (hl.f32(mosaic[2 * x + i, 2 * y + j]) - blacks[2 * j + i]) * gains[2 * j + i]
        return hl.sqrt(hl.clamp(light, 0, ceiling[0]) + _TOE)

    roots = _demosaic(stages, _stored(stages, balanced))
    pairs = {}
    for site in _CELL:
        light = [hl.min(hl.max(hl.max(root, 0) * root - _TOE, 0), ceiling[0]) for root in roots(*site)]
        colour = transform(matrix, _blend_highlights(light))
        pairs[site] = stages.ops.keep([hl.i32(hl.clamp(value + 0.5, 0, 65535)) for value in colour])
    # A cell's row is six 16-bit numbers, written as three of 32 bits: far fewer shuffles.
    result, row, column, band = hl.Func(), hl.Var(), hl.Var(), hl.Var()
    rows = [[*pairs[0, j], *pairs[1, j]] for j in (0, 1)]
    packed = [hl.mux(c, [six[n] | six[n + 1] << 16 for n in (0, 2, 4)]) for six in rows]
    result[c, x, row, y] = hl.mux(row, packed)
    result.output_buffer().dim(0).set_bounds(0, 3).dim(1).set_stride(3).dim(2).set_bounds(0, 2)
    result.bound(c, 0, 3).bound(row, 0, 2)
    result.tile(x, y, column, band, x, y, tile_columns // 2, tile_rows // 2, hl.TailStrategy.RoundUp)
    result.reorder(c, row, x, y, column, band).unroll(c).unroll(row).vectorize(x, LANES).never_partition_all()
    stages.compute_at(result, column)
    return result, [mosaic, *numbers]


def _demosaic(stages: Stages, root: Field) -> Callable[[int, int], list[Value]]:
    across, down = (_stored(stages, partial(_difference, root, step)) for step in ((1, 0), (0, 1)))
    calm_across = _stored(stages, partial(_steadiness, across, (1, 0)))
    calm_down = _stored(stages, partial(_steadiness, down, (0, 1)))

    def trust(i: int, j: int) -> list[Value]:
        return [(calm_across if u else calm_down)(i + 2 * u, j + 2 * v) for u, v in _SIDES]

    def green_minus_own(i: int, j: int) -> Value:
        lines = [(across if u else down, u, v) for u, v in _SIDES]
        return 0.5 * _mean([line(i, j) + line(i + u, j + v) for line, u, v in lines], trust(i, j))

    own = _stored(stages, green_minus_own, (_RED, _BLUE))

    def green(i: int, j: int) -> Value:
        return root(i, j) if _is_green(i, j) else root(i, j) + own(i, j)

    def green_minus_opposite(i: int, j: int) -> Value:
        changes = [
            hl.abs(own(i + u, j + v) - own(i - u, j - v))
            + hl.abs(green(i + u, j + v) - green(i, j))
            + hl.abs(green(i + 2 * u, j + 2 * v) - green(i, j)) * 0.5
            for u, v in _CORNERS
        ]
        return _mean([own(i + u, j + v) for u, v in _CORNERS], [1 / (change + 1e-3) for change in changes])

    opposite = _stored(stages, green_minus_opposite, (_RED, _BLUE))

    def green_minus(colour: Site, i: int, j: int) -> Value:
        if _is_green(i, j):
            return _mean([green_minus(colour, i + u, j + v) for u, v in _SIDES], trust(i, j))
        return own(i, j) if (i % 2, j % 2) == colour else opposite(i, j)

    return lambda i, j: [
        green(i, j) - green_minus(_RED, i, j),
        green(i, j),
        green(i, j) - green_minus(_BLUE, i, j),
    ]


def _difference(root: Field, step: Site, i: int, j: int) -> Value:
    """Green minus the other colour of this row or column."""
    u, v = step
    near, far = (root(i - n * u, j - n * v) + root(i + n * u, j + n * v) for n in (1, 2))
    other_minus_own = 0.5 * near - _CURVATURE * far - (1 - 2 * _CURVATURE) * root(i, j)
    return -other_minus_own if _is_green(i, j) else other_minus_own


def _steadiness(difference: Field, step: Site, i: int, j: int) -> Value:
    u, v = step

    def change(i: int, j: int) -> Value:
        return hl.abs(difference(i + u, j + v) - difference(i - u, j - v))

    changes = total([total([change(i + m, j + n) for m in (-1, 0, 1)]) for n in (-1, 0, 1)]) + 1e-4
    return 1 / (changes * changes)


def _blend_highlights(colour: list[Value]) -> list[Value]:
    """Keeps the brightness and hue, and takes the saturation of the colour as clipped at white."""

    def chroma(values: list[Value]) -> Value:
        steps = [values[n] - values[n - 1] for n in range(3)]
        return total([step * step for step in steps]) + 1e-12

    share, grey = hl.sqrt(chroma([hl.min(value, 1) for value in colour]) / chroma(colour)), total(colour) / 3
    return [grey + (value - grey) * share for value in colour]


def _stored(stages: Stages, field: Field, sites: Sequence[Site] = _CELL) -> Field:
    """A plane for each of a cell's sites, so that no vector mixes colours."""
    planes = stages.store(tuple(field(*site) for site in sites))
    return lambda i, j: planes[x + i // 2, y + j // 2][sites.index((i % 2, j % 2))]


def _is_green(i: int, j: int) -> bool:
    return (i + j) % 2 == 1


def _mean(values: list[Value], weights: list[Value]) -> Value:
    return dot(values, weights) * (1 / total(weights))
