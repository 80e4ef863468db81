"""What the per-pixel arithmetic needs beyond operators, so that numpy, torch and Halide can share it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from operator import add, getitem
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from engine.core.arrays import Array, astype, namespace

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
    # Adds a table's colours, by indices and weights.
    add_mix: Callable[[Colour, Value, Colour, Colour], list[Value]]
    keep: Callable[[Any], list[Value]]  # marks values as worth storing, for Halide
    # What a function makes of a layer's channels, or these values where the layer is absent.
    if_present: Callable[[Value, Callable[[Colour], list[Value]], Colour], list[Value]]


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


def ops_for(array: Array) -> Ops:
    xp = namespace(array)
    fetch = np.take if xp is np else getitem  # Apple's GPUs have no `take`
    return Ops(
        least=np.minimum if xp is np else xp.clamp_max,
        most=np.maximum if xp is np else xp.clamp_min,
        clamp=xp.clip,
        where=xp.where,
        absolute=xp.abs,
        floor=xp.floor,
        sqrt=xp.sqrt,
        exp=xp.exp,
        power=xp.pow,
        whole=partial(astype, dtype="int64"),
        fetch=fetch,
        add_mix=partial(_add_mix, fetch),
        keep=list,
        if_present=lambda layer, change, values: list(values) if layer is None else change(layer),
    )


NUMPY = ops_for(np.empty(0))
