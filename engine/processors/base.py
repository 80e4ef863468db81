"""What the engine asks of a CPU or a GPU."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Protocol

import numpy as np

from engine.arrays import Array
from engine.fusion.fmmef import Stencils
from engine.models import Network, Weights
from engine.render.plan import Plan
from engine.render.view import Size, View

Interpolation = Literal["nearest", "linear", "cubic"]


class Processor(Protocol):
    """Planes are (H, W, channels) arrays of whole numbers, which stay in the processor's own memory."""

    name: str  # as the window shows it
    tile_pixels: int  # how much it takes on at once
    memory_errors: tuple[type[Exception], ...]  # those that smaller tiles, or the CPU, might mend
    stencils: Stencils

    def upload(self, values: np.ndarray) -> Array: ...

    def network(self, name: str, weights: Weights) -> Network:
        """It takes numpy's arrays or the processor's own, and gives the processor's own."""

    def each(self, work: Callable[[Any], object], items: Sequence[Any]) -> None: ...

    def shrink(self, plane: Array, size: Size, widen: bool = False) -> Array:
        """By the means of areas. `widen` turns 8 bits into 16."""

    def warp(self, plane: Array, to_plane: np.ndarray, size: Size, interpolation: Interpolation) -> Array:
        """Through a homography, in which a pixel's centre is at i + 0.5."""

    def render(self, pixels: Array, noise: Array | None, plan: Plan, view: View) -> np.ndarray:
        """`pixels` and `noise` hold the view's region alone."""
