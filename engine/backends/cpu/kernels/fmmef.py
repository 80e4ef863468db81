"""FMMEF's stencils as kernels. Coordinates start at minus the MARGIN."""

from functools import partial

import halide as hl

from engine.backends.cpu.kernels.ops import LANES, Stages, c, interleave, picture_input, x, y
from engine.backends.cpu.stencils import TILE
from engine.core.ops import Value, total
from engine.models.fmmef.stencils import Coverage, fuse_scale, local_mean, roll_off

_KINDS = {"uint8": (hl.UInt(8), 1 / 255), "uint16": (hl.UInt(16), 1 / 65535), "float32": (hl.Float(32), 1.0)}


def _window_sum(stages: Stages, value: Value) -> Value:
    plane = stages.store(value)
    threes = stages.store(plane[x, y - 1] + plane[x, y] + plane[x, y + 1])
    nines = stages.store(threes[x, y - 3] + threes[x, y] + threes[x, y + 3])
    return total(nines[x + step, y] for step in range(-4, 5))


def _frame(dtype: str, channels: int) -> tuple[Value, list[Value]]:
    kind, scale = _KINDS[dtype]
    band = picture_input(kind, channels)
    return band, [hl.f32(band[channel, x, y]) * scale for channel in range(channels)]


def _coverage() -> tuple[list[Value], Coverage]:
    down, across = lines = [hl.ImageParam(hl.Float(32), 2) for _ in range(2)]
    return lines, Coverage(*(down[y, n] * across[x, n] for n in range(3)))


def _tiled(result: Value, stages: Stages, side: int) -> Value:
    column, row = hl.Var(), hl.Var()
    result.tile(x, y, column, row, x, y, side, side, hl.TailStrategy.RoundUp)
    result.vectorize(x, LANES).never_partition_all()
    stages.compute_at(result, column)
    return result


def define_halve(dtype: str, channels: int) -> tuple[Value, list[Value]]:
    stages, (band, colour), (lines, coverage) = Stages(), _frame(dtype, channels), _coverage()
    means, result = hl.Func(), hl.Func()
    means[x, y] = local_mean(partial(_window_sum, stages), colour, coverage.share)
    result[x, y] = means[2 * x, 2 * y]
    return _tiled(result, stages, TILE // 2), [band, *lines]


def define_fuse(dtype: str, channels: int, count: int) -> tuple[Value, list[Value]]:
    stages, (lines, coverage), coarse = Stages(), _coverage(), hl.ImageParam(hl.Float(32), 2)
    bands, frames = zip(*(_frame(dtype, channels) for _ in range(count)), strict=True)
    fused = fuse_scale(stages.ops, partial(_window_sum, stages), frames, coarse[x, y], coverage)
    fused = [roll_off(stages.ops, value) for value in fused]
    if dtype != "float32":
        fused = stages.ops.keep([hl.u16(hl.i32(value * 65535.0 + 0.5)) for value in fused])
    result = hl.Func()
    result[c, x, y] = hl.mux(c, fused) if channels > 1 else fused[0]
    interleave(result.output_buffer(), channels)
    return _tiled(result.bound(c, 0, channels).unroll(c), stages, TILE), [*bands, coarse, *lines]
