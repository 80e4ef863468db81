"""The shared arithmetic's operations, in Halide."""

from collections.abc import Sequence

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


def interleave(buffer: Value, channels: int = 3) -> None:
    buffer.dim(0).set_bounds(0, channels)
    buffer.dim(1).set_stride(channels)


class Stages:
    """Gathers what is stored on the way to a result. Short loops over few values spill no registers."""

    def __init__(self) -> None:
        self._stages: list[Value] = []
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

    def _keep(self, values: Sequence[Value]) -> list[Value]:
        stage = self.store(tuple(values))
        return [stage[x, y][n] for n in range(len(values))] if len(values) > 1 else [stage[x, y]]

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
