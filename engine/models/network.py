"""A network with its weights, as any processor runs it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Array

STRIDE = 8  # the denoiser's sides must be multiples of this
FLOW_STEPS, TONING_LEVELS = 4, 17

Weights = Mapping[str, np.ndarray]
Network = Callable[..., list[Array]]  # see passes.py for what each takes and gives


@dataclass(frozen=True, eq=False)
class Style:
    """Its networks are loaded when they are first called, since a photo left as shot needs none."""

    look: int  # a style of the user's stays with the look that it was taught under
    blend: Network
    refine: Network | None  # `None` for a flow that stands still
    meter: Network
    ignored: np.ndarray  # of each slider's reading, the share that its maker does without
    toning: np.ndarray  # if it is black and white, its colour at even steps of luma; otherwise zeros
