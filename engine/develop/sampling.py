"""Taking a view's pixels out of a photo-sized plane: scaled, turned and cropped."""

import math
from collections.abc import Callable

import numpy as np

from engine.adjust.frame import Frame
from engine.backends.processor import Processor
from engine.core.arrays import Array, on_host
from engine.core.view import Region, Size, View

_MARGIN = 4  # the reach of the interpolation
_SMALL_PHOTO = 2**20  # pixels


def _scaling(to: Size, start: Size) -> np.ndarray:
    return np.diag([to[0] / start[0], to[1] / start[1], 1])


def _bounds(to_plane: np.ndarray, size: Size, margin: int, within: Size) -> Region:
    corners = to_plane @ np.array([[0, size[0], 0, size[0]], [0, 0, size[1], size[1]], [1, 1, 1, 1]])
    places = (corners[:2] / corners[2]).round(6)
    low = np.clip(np.floor(places.min(1)) - margin, 0, np.subtract(within, 1))
    high = np.clip(np.ceil(places.max(1)) + margin, low + 1, within)
    return int(low[0]), int(low[1]), int(high[0] - low[0]), int(high[1] - low[1])


def with_margin(view: View, margin: int) -> View:
    """As far as the frame reaches."""
    x, y, width, height = view.region
    left, top = max(x - margin, 0), max(y - margin, 0)
    right, bottom = min(x + width + margin, view.size[0]), min(y + height + margin, view.size[1])
    return View(view.size, (left, top, right - left, bottom - top))


class Sampler:
    def __init__(self, photo_size: Size, frame: Frame, view: View) -> None:
        x, y, width, height = view.region
        self._photo_size, self._frame, self._size = photo_size, frame, (width, height)
        self._to_photo = frame.to_photo @ _scaling(frame.size, view.size) @ [[1, 0, x], [0, 1, y], [0, 0, 1]]
        self.key = (self._to_photo.tobytes(), self._size)
        self._whole = frame.size == photo_size and np.array_equal(frame.to_photo, np.eye(3))
        self.scale = scale = min(max(view.size[0] / frame.size[0], view.size[1] / frame.size[1]), 1)
        if self._whole and scale < 1:
            self.level = view.size
        else:
            # In steps, so that dragging a crop or a horizon does not shrink the photo again and again.
            scale = 2 ** (math.ceil(8 * math.log2(scale)) / 8)
            self.level = max(round(photo_size[0] * scale), 1), max(round(photo_size[1] * scale), 1)

    @property
    def is_worked_whole(self) -> bool:
        """A small photo is crisp to the last pixel and quick to sharpen, so that comes before shrinking."""
        return self.level != self._photo_size and math.prod(self._photo_size) <= _SMALL_PHOTO

    @property
    def footprint(self) -> Region:
        """The part of the photo that the view depends on. A shrunken copy depends on all of it."""
        if self.level != self._photo_size:
            return (0, 0, *self._photo_size)
        return _bounds(self._to_photo, self._size, _MARGIN, self._photo_size)

    def take(self, at_level: Callable[[Size], Array], processor: Processor) -> Array:
        """`at_level` gives the plane, shrunk to about a size."""
        plane = at_level(self.level)
        level = plane.shape[1], plane.shape[0]
        to_plane = _scaling(level, self._photo_size) @ self._to_photo
        exact = np.allclose(to_plane, to_plane.round(), rtol=0, atol=1e-7)
        x, y, width, height = _bounds(to_plane, self._size, 0 if exact else _MARGIN, level)
        part, to_part = plane[y : y + height, x : x + width], [[1, 0, -x], [0, 1, -y], [0, 0, 1]] @ to_plane
        if np.allclose(to_part, np.eye(3), rtol=0, atol=1e-7):
            return part
        return processor.warp(part, to_part, self._size, "nearest" if exact else "cubic")

    def carry_maps(self, maps: np.ndarray, processor: Processor) -> np.ndarray:
        """Coarse maps (C, H, W), from lying over the photo to lying over the frame."""
        if self._whole:
            return maps
        size = 3 * maps.shape[2], 3 * maps.shape[1]
        to_photo = self._frame.to_photo @ _scaling(self._frame.size, size)
        to_maps = _scaling(maps.shape[:0:-1], self._photo_size) @ to_photo
        planes = processor.upload(maps[..., None])
        return np.stack([on_host(processor.warp(plane, to_maps, size, "linear"))[..., 0] for plane in planes])
