"""Shrinking by the means of areas: down the columns, and then along the rows."""

import halide as hl
import numpy as np

from engine.backends.cpu.kernels.ops import LANES, c, x, y
from engine.core.ops import Value

_TYPES = {"u": hl.UInt, "i": hl.Int}


def _type_of(dtype: str) -> Value:
    return _TYPES[np.dtype(dtype).kind](8 * np.dtype(dtype).itemsize)


def define_down(dtype: str) -> tuple[Value, list[Value]]:
    """x runs over a row's numbers, whatever their channel."""
    source, firsts, weights = (
        hl.ImageParam(_type_of(dtype), 2),
        hl.ImageParam(hl.Int(32), 1),
        hl.ImageParam(hl.Float(32), 2),
    )
    step = hl.RDom([(0, weights.width())])
    total, result = hl.Func(), hl.Func()
    total[x, y] += (
        weights[step, y] * source[x, hl.unsafe_promise_clamped(firsts[y] + step, 0, source.height() - 1)]
    )
    result[x, y] = total[x, y]
    result.vectorize(x, 8 * LANES, hl.TailStrategy.ShiftInwards).never_partition_all()
    total.compute_at(result, x).vectorize(x).update().reorder(x, step.x).vectorize(x)
    return result, [source, firsts, weights]


def define_across(dtype: str) -> tuple[Value, list[Value]]:
    """Four numbers are worked out for each pixel, however few its channels, so that they fill a vector."""
    source, firsts, weights = (
        hl.ImageParam(hl.Float(32), 2),
        hl.ImageParam(hl.Int(32), 1),
        hl.ImageParam(hl.Float(32), 2),
    )
    channels = hl.Param(hl.Int(32))
    step = hl.RDom([(0, weights.width())])
    total, result = hl.Func(), hl.Func()
    start = hl.unsafe_promise_clamped((firsts[x] + step) * channels, 0, source.width() - 4)
    total[c, x, y] += weights[step, x] * source[start + c, y]
    result[c, x, y] = hl.saturating_cast(_type_of(dtype), hl.i32(hl.round(total[c, x, y])))
    result.bound(c, 0, 4).vectorize(c).never_partition_all()
    total.compute_at(result, x).vectorize(c).update().reorder(c, step.x).vectorize(c)
    return result, [source, firsts, weights, channels]
