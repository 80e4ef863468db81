"""A network with its weights, as any processor runs it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Array

STRIDE = 8  # the denoiser's sides must be multiples of this

Weights = Mapping[str, np.ndarray]
Network = Callable[..., list[Array]]  # see passes.py for what each takes and gives


class Style(NamedTuple):
    blend: Network
    refine: Network
