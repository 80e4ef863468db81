"""The render as one fused kernel."""

from itertools import chain

import halide as hl

from engine.backends.cpu.kernels.ops import (
    LANES,
    Stages,
    c,
    interleave,
    layer_input,
    picture_input,
    table_input,
    x,
    y,
)
from engine.core.ops import Value
from engine.render.pixel import shade, to_levels
from engine.render.plan import Layers, Tables, Variant


def define(variant: Variant, source_bits: int, run: int) -> tuple[Value, list[Value]]:
    """x and y are the frame's. The maps come stretched across already, and are stretched down here."""
    source = picture_input(hl.UInt(source_bits))
    layers, layer_inputs = zip(
        *(layer_input(3 if name == "noise" else 1) for name in Layers._fields), strict=True
    )
    maps, height = hl.ImageParam(hl.Float(32), 3), hl.Param(hl.Int(32))
    tables = Tables(*(table_input() for _ in Tables._fields))

    rows = maps.height()
    place = hl.clamp((y + 0.5) * (hl.f32(rows) / height) - 0.5, 0, hl.f32(rows - 1))
    row = hl.clamp(hl.i32(place), 0, rows - 2)
    local = [hl.lerp(maps[x, row, m], maps[x, row + 1, m], place - row) for m in range(variant.map_count)]

    stages = Stages()
    stored = [hl.f32(source[channel, x, y]) * (1 / (2**source_bits - 1)) for channel in range(3)]
    colour = shade(stages.ops, variant, tables, local, stored, Layers(*layers))
    levels = [to_levels(stages.ops, value, x, y, variant.bits) for value in colour]
    result, piece = hl.Func(), hl.Var()
    result[c, x, y] = hl.mux(c, stages.ops.keep([hl.cast(hl.UInt(variant.bits), hl.i32(v)) for v in levels]))

    interleave(result.output_buffer())
    result.bound(c, 0, 3).unroll(c).split(x, piece, x, run, hl.TailStrategy.ShiftInwards)
    result.vectorize(x, 2 * LANES).reorder(c, x, piece, y).never_partition_all()
    stages.compute_at(result, piece)
    return result, [source, *chain(*layer_inputs), maps, height, *tables]
