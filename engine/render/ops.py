"""What the per-pixel arithmetic needs beyond operators, so that torch and Halide can share it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

Value = Any  # a torch tensor or a Halide expression
Colour = Sequence[Value]  # red, green, blue


class Ops(NamedTuple):
    least: Callable[[Value, Value], Value]
    most: Callable[[Value, Value], Value]
    clamp: Callable[[Value, float, float], Value]
    where: Callable[[Value, Value, Value], Value]
    absolute: Callable[[Value], Value]
    sqrt: Callable[[Value], Value]
    exp: Callable[[Value], Value]
    power: Callable[[Value, Value], Value]
    whole: Callable[[Value], Value]  # rounds toward zero, to an index
    fetch: Callable[[Value, Value], Value]  # from a flat table, by an index that lies inside it


NUMPY = Ops(
    least=np.minimum,
    most=np.maximum,
    clamp=np.clip,
    where=np.where,
    absolute=np.abs,
    sqrt=np.sqrt,
    exp=np.exp,
    power=np.power,
    whole=lambda value: value.astype(np.int32),
    fetch=np.take,
)
TORCH = Ops(
    least=torch.clamp_max,
    most=torch.clamp_min,
    clamp=torch.clamp,
    where=torch.where,
    absolute=torch.abs,
    sqrt=torch.sqrt,
    exp=torch.exp,
    power=torch.pow,
    whole=torch.Tensor.long,
    fetch=lambda table, index: table[index],
)
