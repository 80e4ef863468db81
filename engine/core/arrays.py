"""What numpy arrays and torch tensors can both do, so that one function serves a CPU, a GPU and training."""

import math
import sys
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Array: TypeAlias = Any  # a numpy array or a torch tensor
Taps = tuple[
    np.ndarray, np.ndarray
]  # for each pixel of a line, the first that it takes, and weights from there


def namespace(array: Array) -> Any:
    """Never imports torch, which takes longer than exporting a photo does."""
    return np if isinstance(array, np.ndarray | np.generic) else sys.modules["torch"]


def to_device(array: Array, values: ArrayLike) -> Array:
    """`values` as floats, in the library and on the device of `array`."""
    return namespace(array).asarray(np.asarray(values, np.float32), device=array.device)


def on_host(array: Array) -> np.ndarray:
    return array if namespace(array) is np else array.cpu().numpy()


def astype(array: Array, dtype: str) -> Array:
    xp = namespace(array)
    return xp.asarray(array, dtype=getattr(xp, dtype))


def full_scale(pixels: Array) -> int:
    """Of white. GPUs lack uint16, so 16-bit pixels lie there in 32 bits."""
    return 255 if pixels.itemsize == 1 else 65535


def as_planes(pixels: Array) -> Array:
    """(..., H, W, 3) whole numbers to (..., 3, H, W) in 0..1."""
    xp = namespace(pixels)
    return xp.stack([astype(pixels[..., c], "float32") for c in range(3)], -3) / full_scale(pixels)


def lerp(start: Array, end: Array, share: Array) -> Array:
    return start + share * (end - start)


def pooled(planes: Array, factor: int) -> Array:
    """The means of squares of this side."""
    rows: Array = sum(planes[..., n::factor, :] for n in range(factor))
    return sum(rows[..., n::factor] for n in range(factor)) / factor**2


@lru_cache(maxsize=16)
def stretching(cells: int, extent: int, start: int = 0, stop: int | None = None) -> np.ndarray:
    """The (cells, pixels) matrix that stretches cells linearly over `extent` pixels, for a run of those."""
    places = (np.arange(start, stop or extent, dtype=np.float32) + 0.5) * (cells / extent) - 0.5
    return (1 - abs(places.clip(0, cells - 1) - np.arange(cells, dtype=np.float32)[:, None])).clip(0)


def stretched(planes: Array, height: int, width: int) -> Array:
    down = to_device(planes, stretching(planes.shape[-2], height))
    across = to_device(planes, stretching(planes.shape[-1], width))
    return down.T @ planes @ across


def area_weights(length: int, shrunk: int) -> Taps:
    edges = np.arange(shrunk + 1) * (length / shrunk)
    reach = min(math.ceil(length / shrunk) + bool(length % shrunk), length)
    firsts = edges[:-1].astype(np.int32).clip(max=length - reach)
    places = firsts[:, None] + np.arange(reach)
    covered = (np.minimum(places + 1, edges[1:, None]) - np.maximum(places, edges[:-1, None])).clip(0)
    return firsts, (covered * (shrunk / length)).astype(np.float32)


def tent_weights(cells: float, extent: int, start: int, stop: int) -> Taps:
    """For a run of `extent` pixels, each one's mean of straight lines through the cells, from cell −1 on."""
    step = cells / extent
    lefts = np.arange(start, stop)[:, None] * step - 0.5
    firsts = np.floor(lefts)
    places = firsts + np.arange(math.ceil(step) + 2)
    low, high = ((edge - places).clip(-1, 1) for edge in (lefts, lefts + step))
    areas = high - low - (high * abs(high) - low * abs(low)) / 2
    return firsts[:, 0].astype(np.int32), (areas / step).astype(np.float32)
