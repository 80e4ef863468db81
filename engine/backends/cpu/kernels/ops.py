"""The shared arithmetic's operations, in Halide."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import halide as hl

from engine.core.ops import Colour, Ops, Value, total

LANES = hl.get_host_target().natural_vector_size(hl.Float(32))
x, y, c = hl.Var("x"), hl.Var("y"), hl.Var("c")


def _real(value: Value) -> Value:
    return hl.f32(value) if isinstance(value, float) else value


def _within(index: Value, last: Value) -> Value:
    """Even the index that a NaN gives, for one instruction."""
    return hl.min(hl.reinterpret(hl.UInt(32), index), hl.u32(last))


def _fetch(table: Value, index: Value) -> Value:
    last = table.width() - 1
    return table[hl.unsafe_promise_clamped(hl.i32(_within(index, last)), 0, last)]


def picture_input(kind: Value, channels: int = 3) -> Value:
    """Indexed [c, x, y], with each pixel's channels side by side."""
    picture = hl.ImageParam(kind, 3)
    interleave(picture, channels)
    return picture


def table_input() -> Value:
    table = hl.ImageParam(hl.Float(32), 1)
    table.dim(0).set_min(0)
    return table


class Layer(NamedTuple):
    is_present: Value
    channels: list[Value]


def layer_input(channels: int) -> tuple[Layer, list[Value]]:
    """One kernel serves with it and without, so switching a control on compiles nothing."""
    is_present, plane = hl.Param(hl.Int(32)), picture_input(hl.Int(16), channels)
    return Layer(is_present == 1, [hl.f32(plane[n, x, y]) for n in range(channels)]), [is_present, plane]


def interleave(buffer: Value, channels: int = 3) -> None:
    buffer.dim(0).set_bounds(0, channels)
    buffer.dim(1).set_stride(channels)


class Stages:
    """Gathers what is stored on the way to a result. Short loops over few values spill no registers."""

    def __init__(self) -> None:
        self._stages: list[Value] = []
        self._branches: list[tuple[Value, Value]] = []
        self._latest: list[Value] = []
        self.ops = Ops(
            least=lambda a, b: hl.min(a, _real(b)),
            most=lambda a, b: hl.max(a, _real(b)),
            clamp=lambda value, low, high: hl.clamp(value, _real(low), _real(high)),
            where=lambda test, a, b: hl.select(test, _real(a), _real(b)),
            absolute=hl.abs,
            floor=hl.floor,
            sqrt=hl.sqrt,
            exp=hl.fast_exp,
            power=lambda base, exponent: hl.fast_exp(hl.fast_log(base) * exponent),
            whole=hl.i32,
            fetch=_fetch,
            add_mix=self._add_mix,
            keep=self._keep,
            if_present=self._if_present,
        )

    def store(self, value: Value) -> Value:
        """A function of x and y."""
        stage = hl.Func()
        stage[x, y] = value
        # Rounding up instead would read past the inputs, on a CPU whose vectors are wider than a margin.
        self._stages.append(stage.vectorize(x, LANES, hl.TailStrategy.ShiftInwards))
        return stage

    def compute_at(self, result: Value, tile: Value) -> None:
        for stage in self._stages:
            stage.compute_at(result, tile).never_partition_all()
        for stage, condition in self._branches:  # last, since each branch takes the schedule as it stands
            stage.specialize(condition)

    def _keep(self, values: Sequence[Value]) -> list[Value]:
        if values is not self._latest:
            stage = self.store(tuple(values))
            self._latest = [stage[x, y][n] for n in range(len(values))] if len(values) > 1 else [stage[x, y]]
        return self._latest

    def _if_present(
        self, layer: Layer, change: Callable[[Colour], list[Value]], values: Colour
    ) -> list[Value]:
        """The branch without the layer never reads it."""
        pairs = zip(change(layer.channels), values, strict=True)
        kept = self._keep([hl.select(layer.is_present, changed, value) for changed, value in pairs])
        self._branches.append((self._stages[-1], layer.is_present))
        return kept

    def _add_mix(self, colour: Colour, table: Value, indices: Colour, weights: Colour) -> list[Value]:
        """Pixel by pixel, with a colour to a vector: a third of the loads. It reads one number too many."""
        last = table.width() - 4
        # Stored as floats' bits, or Halide would clamp each of them again, one at a time.
        hidden = [hl.reinterpret(hl.Float(32), _within(index, last)) for index in indices]
        kept = self._keep([*colour, *hidden, *weights])
        mixed = hl.Func()
        mixed[c, x, y] = total(
            weight * table[hl.unsafe_promise_clamped(hl.reinterpret(hl.Int(32), index), 0, last) + c]
            for index, weight in zip(kept[3 : -len(weights)], kept[-len(weights) :], strict=True)
        )
        self._stages.append(mixed.bound(c, 0, 4).vectorize(c).unroll(x, 4, hl.TailStrategy.RoundUp))
        return [kept[channel] + mixed[channel, x, y] for channel in range(3)]
