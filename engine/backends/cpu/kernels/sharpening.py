"""Sharpening's layer as a kernel. Its inputs start at minus the MARGIN."""

import halide as hl

from engine.backends.cpu.kernels.ops import LANES, Stages, layer_input, picture_input, table_input, x, y
from engine.core.ops import Value
from engine.core.view import Size
from engine.render.pixel import cleaned
from engine.render.plan import Source
from engine.render.sharpening import Neighbours, sharpening_of


def define(kind: Source, source_bits: int, tile: Size) -> tuple[Value, list[Value]]:
    source, (noise, noise_inputs) = picture_input(hl.UInt(source_bits)), layer_input(3)
    curve, matrix, table = tables = [table_input() for _ in range(3)]
    stages = Stages()

    def around(value: Value) -> Neighbours:
        plane = stages.store(value)
        return lambda across, down: plane[x + across, y + down]

    stored = [hl.f32(source[channel, x, y]) * (1 / (2**source_bits - 1)) for channel in range(3)]
    colour = cleaned(stages.ops, kind, curve, matrix, stored, noise, table[0])
    result, column, row = hl.Func(), hl.Var(), hl.Var()
    result[x, y] = hl.i16(hl.i32(sharpening_of(stages.ops, around, colour, table)))
    result.tile(x, y, column, row, x, y, *tile, hl.TailStrategy.RoundUp)
    result.vectorize(x, LANES).never_partition_all()
    stages.compute_at(result, column)
    return result, [source, *noise_inputs, *tables]
