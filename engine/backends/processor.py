"""What the engine asks of a CPU or a GPU."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

import numpy as np

from engine.core.arrays import Array, Taps
from engine.core.view import Size, View
from engine.models.fmmef.stencils import Stencils
from engine.models.network import Network, Weights
from engine.render.plan import Layers, Plan

Interpolation = Literal["nearest", "linear", "cubic"]


class Processor(Protocol):
    """Planes are (H, W, channels) arrays of whole numbers, which stay in the processor's own memory."""

    name: str  # as the window shows it
    is_last_resort: bool  # nothing can take over from it
    tile_pixels: int  # how much it takes on at once
    stencils: Stencils

    def in_use(self) -> AbstractContextManager[object]:
        """A thread works on the processor only inside this."""

    def upload(self, values: np.ndarray) -> Array: ...

    def network(self, name: str, weights: Weights) -> Network:
        """It takes numpy's arrays or the processor's own, and gives the processor's own."""

    def each(self, work: Callable[[Any], object], items: Sequence[Any]) -> None: ...

    def shrink(self, plane: Array, size: Size, widen: bool = False) -> Array:
        """By the means of areas. `widen` turns 8 bits into 16."""

    def resample(self, plane: Array, down: Taps, across: Taps, widen: bool = False) -> Array: ...

    def warp(self, plane: Array, to_plane: np.ndarray, size: Size, interpolation: Interpolation) -> Array:
        """Through a homography, in which a pixel's centre is at i + 0.5."""

    def sharpening(self, pixels: Array, noise: Array | None, plan: Plan, table: np.ndarray) -> Array:
        """Its layer, by a `Sharpening`'s table. Past their edges, the pixels are taken to go on unchanged."""

    def render(self, pixels: Array, layers: Layers, plan: Plan, view: View) -> np.ndarray:
        """`pixels` and `layers` hold the view's region alone."""
