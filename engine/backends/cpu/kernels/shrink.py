"""Resampling by weighted means: down the columns, and then along the rows."""

import halide as hl

from engine.backends.cpu.kernels.ops import LANES, c, x, y
from engine.core.ops import Value

_TYPES = {"uint8": hl.UInt(8), "uint16": hl.UInt(16), "int16": hl.Int(16), "float32": hl.Float(32)}


def _inputs(dtype: str) -> list[Value]:
    """The source, and its `Taps`."""
    return [hl.ImageParam(_TYPES[dtype], 2), hl.ImageParam(hl.Int(32), 1), hl.ImageParam(hl.Float(32), 2)]


def define_down(dtype: str) -> tuple[Value, list[Value]]:
    """x runs over a row's numbers, whatever their channel."""
    source, firsts, weights = _inputs(dtype)
    step = hl.RDom([(0, weights.width())])
    total, result = hl.Func(), hl.Func()
    row = hl.unsafe_promise_clamped(firsts[y] + step, 0, source.height() - 1)
    total[x, y] += weights[step, y] * source[x, row]
    result[x, y] = total[x, y]
    result.vectorize(x, 8 * LANES, hl.TailStrategy.ShiftInwards).never_partition_all()
    total.compute_at(result, x).vectorize(x).update().reorder(x, step.x).vectorize(x)
    return result, [source, firsts, weights]


def define_across(dtype: str) -> tuple[Value, list[Value]]:
    """Four numbers are worked out for each pixel, however few its channels, so that they fill a vector."""
    source, firsts, weights = _inputs("float32")
    channels = hl.Param(hl.Int(32))
    step = hl.RDom([(0, weights.width())])
    total, result = hl.Func(), hl.Func()
    start = hl.unsafe_promise_clamped((firsts[x] + step) * channels, 0, source.width() - 4)
    total[c, x, y] += weights[step, x] * source[start + c, y]
    result[c, x, y] = hl.saturating_cast(_TYPES[dtype], hl.i32(hl.round(total[c, x, y])))
    result.bound(c, 0, 4).vectorize(c).never_partition_all()
    total.compute_at(result, x).vectorize(c).update().reorder(c, step.x).vectorize(c)
    return result, [source, firsts, weights, channels]
