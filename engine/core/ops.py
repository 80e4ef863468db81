"""What the per-pixel arithmetic needs beyond operators, so that numpy, torch and Halide can share it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from operator import add, getitem
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from engine.core.arrays import Array, converted, library_of

Value = Any  # an array or a Halide expression
Colour: TypeAlias = Sequence[Value] | np.ndarray  # red, green, blue


class Ops(NamedTuple):
    least: Callable[[Value, Value], Value]
    most: Callable[[Value, Value], Value]
    clamp: Callable[[Value, float, float], Value]
    where: Callable[[Value, Value, Value], Value]
    absolute: Callable[[Value], Value]
    floor: Callable[[Value], Value]
    sqrt: Callable[[Value], Value]
    exp: Callable[[Value], Value]
    power: Callable[[Value, Value], Value]
    whole: Callable[[Value], Value]  # rounds toward zero, to an index
    fetch: Callable[[Value, Value], Value]  # from a flat table, by an index that lies inside it
    add_mix: Callable[
        [Colour, Value, Colour, Colour], list[Value]
    ]  # a table's colours, by indices and weights
    keep: Callable[[Any], list[Value]]  # marks values as worth storing, for Halide


def total(values: Iterable[Value]) -> Value:
    """Unlike `sum`, it adds no zero, which would be a whole pass over an array."""
    return reduce(add, values)


def dot(firsts: Iterable[Value], seconds: Iterable[Value]) -> Value:
    return total(first * second for first, second in zip(firsts, seconds, strict=True))


def _add_mix(fetch: Callable, colour: Colour, table: Array, indices: Colour, weights: Colour) -> list[Array]:
    return [
        sum((weight * fetch(table[c:], index) for index, weight in zip(indices, weights, strict=True)), value)
        for c, value in enumerate(colour)
    ]


def _ops_in(xp: Any) -> Ops:
    least, most = (np.minimum, np.maximum) if xp is np else (xp.clamp_max, xp.clamp_min)
    fetch = np.take if xp is np else getitem  # Apple's GPUs have no `take`
    whole = partial(converted, dtype="int64")
    return Ops(
        least,
        most,
        xp.clip,
        xp.where,
        xp.abs,
        xp.floor,
        xp.sqrt,
        xp.exp,
        xp.pow,
        whole,
        fetch,
        partial(_add_mix, fetch),
        list,
    )


def ops_for(array: Array) -> Ops:
    return _ops_in(library_of(array))


NUMPY = _ops_in(np)
