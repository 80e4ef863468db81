"""The warp that corrects a lens's distortion and vignetting."""

import halide as hl

from engine.backends.cpu.kernels.ops import LANES, Stages, c, interleave, x, y
from engine.core.ops import Value, total

_UNDERSHOOT = 15 / 16  # of the linear value. A free cubic would draw a dark line around every highlight


def define(run: int, grid_step: int) -> tuple[Value, list[Value]]:
    """`source` is flat, and each grid has one row for every `grid_step`."""
    source, width, height = hl.ImageParam(hl.UInt(16), 1), hl.Param(hl.Int(32)), hl.Param(hl.Int(32))
    source.dim(0).set_min(0)
    grids = [hl.ImageParam(hl.Float(32), 2) for _ in range(3)]
    line, part = y // grid_step, hl.f32(y % grid_step) / grid_step
    across, down, gain = (hl.lerp(grid[x, line], grid[x, line + 1], part) for grid in grids)
    (left, cubic_x, linear_x), (top, cubic_y, linear_y) = _taps(across, width), _taps(down, height)
    stages = Stages()
    # A row of taps is read as 16 numbers, of which 12 count. The last pixels give way for the rest.
    start = 3 * hl.min(top * width + left, (height - 3) * width - 6)
    gained = [*(weight * gain for weight in cubic_x), *(weight * gain * _UNDERSHOOT for weight in linear_x)]
    first, *weights = stages.ops.keep([start, *cubic_y, *linear_y, *gained])

    def tap(row: int) -> Value:
        return hl.f32(source[hl.unsafe_promise_clamped(first + 3 * width * row, 0, source.width() - 16) + c])

    columns, mixed, result = hl.Func(), hl.Func(), hl.Func()
    cubic_column = total([weights[n] * tap(n) for n in range(4)])
    columns[c, x, y] = cubic_column, weights[4] * tap(1) + weights[5] * tap(2)
    sharp = total([weights[6 + n] * columns[c + 3 * n, x, y][0] for n in range(4)])
    smooth = total([weights[10 + n] * columns[c + 3 + 3 * n, x, y][1] for n in range(2)])
    mixed[c, x, y] = hl.u16(hl.i32(hl.clamp(hl.max(sharp, smooth) + 0.5, 0, 65535)))
    result[c, x, y] = mixed[c, x, y]

    piece = hl.Var()
    interleave(result.output_buffer())
    result.bound(c, 0, 3).unroll(c).split(x, piece, x, run, hl.TailStrategy.ShiftInwards).vectorize(x, LANES)
    result.never_partition_all()
    stages.compute_at(result, piece)
    for stage, lanes in ((columns, 16), (mixed, 4)):
        stage.compute_at(result, piece).bound(c, 0, lanes).vectorize(c)
    return result, [source, width, height, *grids]


def _taps(place: Value, length: Value) -> tuple[Value, list[Value], list[Value]]:
    """The first of four pixels, all inside; their weights in Keys's cubic; the middle two's in a line."""
    place = hl.clamp(place, 0, hl.f32(length - 1))
    first = hl.clamp(hl.i32(place) - 1, 0, length - 4)
    offset = place - hl.f32(first)
    cubic = [
        hl.select(far < 1, (1.25 * far - 2.25) * far * far + 1, -0.75 * (far - 1) * (far - 2) * (far - 2))
        for far in (hl.min(hl.abs(offset - n), 2) for n in range(4))
    ]
    share, part = 1 / total(cubic), hl.clamp(offset - 1, 0, 1)
    return first, [weight * share for weight in cubic], [1 - part, part]
