"""The render as one fused Halide kernel, for CPUs."""

import threading
import warnings
from functools import cache

import halide as hl
import numpy as np

from engine.render.ops import Ops, Value
from engine.render.pixel import shade, to_levels
from engine.render.plan import Plan, Tables, Variant
from engine.render.view import View

LANES, STRIP_ROWS = 16, 64
_compiling = threading.Lock()
# float32 is what the shared arithmetic means by a Python constant.
warnings.filterwarnings("ignore", "The floating-point value .* by Halide", RuntimeWarning)


def _real(value: Value) -> Value:
    return hl.f32(value) if isinstance(value, float) else value


HALIDE = Ops(
    least=lambda a, b: hl.min(a, _real(b)),
    most=lambda a, b: hl.max(a, _real(b)),
    clamp=lambda value, low, high: hl.clamp(value, _real(low), _real(high)),
    where=hl.select,
    absolute=hl.abs,
    sqrt=hl.sqrt,
    exp=hl.exp,
    power=lambda base, exponent: hl.exp(hl.log(base) * exponent),
    whole=hl.i32,
    fetch=lambda table, index: table[hl.unsafe_promise_clamped(index, 0, table.width() - 1)],
)


def _between(place: Value, extent: Value, cells: Value) -> tuple[Value, Value]:
    """The map cell before a pixel, and how far the pixel lies toward the next."""
    place = hl.clamp((place + 0.5) * (hl.f32(cells) / extent) - 0.5, 0, hl.f32(cells - 1))
    index = hl.clamp(hl.i32(place), 0, cells - 2)
    return index, place - index


def _interleave(buffer: Value) -> None:
    buffer.dim(0).set_bounds(0, 3)
    buffer.dim(1).set_stride(3).set_min(0)
    buffer.dim(2).set_min(0)


@cache
def _kernel(variant: Variant, source_bits: int, denoised: bool, narrow: bool) -> Value:
    c, x, y, row, plane, strip = (hl.Var(name) for name in ("c", "x", "y", "row", "plane", "strip"))
    source = hl.ImageParam(hl.UInt(source_bits), 3, "source")
    noise = hl.ImageParam(hl.Int(16), 3, "noise")
    maps = hl.ImageParam(hl.Float(32), 3, "maps")
    tables = Tables(*(hl.ImageParam(hl.Float(32), 1, name) for name in Tables._fields))
    left, top, width, height = placing = [hl.Param(hl.Int(32), name) for name in ("x0", "y0", "w", "h")]

    wide = hl.Func("wide")
    column, across = _between(x + left, width, maps.width())
    wide[x, row, plane] = hl.lerp(maps[column, row, plane], maps[column + 1, row, plane], across)
    line, down = _between(y + top, height, maps.height())
    local = [hl.lerp(wide[x, line, m], wide[x, line + 1, m], down) for m in range(variant.map_count)]

    stored = [hl.f32(source[channel, x, y]) / (2**source_bits - 1) for channel in range(3)]
    grain = [hl.f32(noise[channel, x, y]) for channel in range(3)] if denoised else None
    colour = shade(HALIDE, variant, tables, local, stored, grain)
    shaded, result = hl.Func("shaded"), hl.Func("result")
    # One tuple for all three channels, so that what they share is computed and compiled once.
    shaded[x, y] = tuple(
        hl.cast(hl.UInt(variant.bits), to_levels(HALIDE, value, x + left, y + top, variant.bits))
        for value in colour
    )
    result[c, x, y] = hl.mux(c, [shaded[x, y][channel] for channel in range(3)])

    for buffer in (source, noise, result.output_buffer()):
        _interleave(buffer)
    result.bound(c, 0, 3).unroll(c).split(y, strip, y, STRIP_ROWS, hl.TailStrategy.GuardWithIf).parallel(
        strip
    )
    if not narrow:
        result.vectorize(x, LANES)
        shaded.vectorize(x)
    shaded.compute_at(result, x)
    wide.compute_at(result, strip)
    result.never_partition_all()
    return result.compile_to_callable([source, *[noise] * denoised, maps, *tables, *placing])


def render_halide(pixels: np.ndarray, noise: np.ndarray | None, plan: Plan, view: View) -> np.ndarray:
    """`pixels` and `noise` hold the view's region alone."""
    with _compiling:
        kernel = _kernel(plan.variant, 8 * pixels.itemsize, noise is not None, pixels.shape[1] < LANES)
    result = np.empty(pixels.shape, np.uint8 if plan.variant.bits == 8 else np.uint16)
    sources = [pixels] if noise is None else [pixels, noise]
    kernel(*sources, plan.maps, *plan.tables, *view.region[:2], *view.size, result)
    return result
