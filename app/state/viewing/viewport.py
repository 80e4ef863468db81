"""Zoom and pan, in the screen's own pixels."""

import math
from dataclasses import dataclass, replace

from engine.core.view import Region, Size, fit_within

Point = tuple[float, float]
# Fixed steps, because each one below 100% needs its own scaled copy of the photo.
ZOOMS = (1 / 16, 1 / 8, 1 / 6, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1.0, 2.0, 3.0, 4.0, 8.0)


@dataclass(frozen=True)
class Placement:
    """Where a frame lies in the view."""

    size: Size  # that the whole frame is rendered at
    region: Region  # the part of that which can be seen
    origin: tuple[int, int]  # the frame's top left corner in the view
    magnification: int  # screen pixels to a rendered pixel

    @property
    def extent(self) -> Size:
        return self.size[0] * self.magnification, self.size[1] * self.magnification

    def share_at(self, point: Point) -> Point:
        """A point of the view, as shares of the frame."""
        return (point[0] - self.origin[0]) / self.extent[0], (point[1] - self.origin[1]) / self.extent[1]


@dataclass(frozen=True)
class Viewport:
    view: Size = (960, 640)
    zoom: float | None = None  # None fits the frame, without enlarging it
    centre: Point = (0.5, 0.5)  # the point in the middle of the view, as shares of the frame

    def scale(self, frame: Size) -> float:
        return self.zoom or min(self.view[0] / frame[0], self.view[1] / frame[1], 1.0)

    def place(self, frame: Size) -> Placement:
        scale = self.scale(frame)
        magnification = max(1, round(scale))
        size = fit_within(frame, max(1, int(max(frame) * scale / magnification + 1e-6)))
        left, x, width = _place_along(size[0], magnification, self.view[0], self.centre[0])
        top, y, height = _place_along(size[1], magnification, self.view[1], self.centre[1])
        return Placement(size, (x, y, width, height), (left, top), magnification)

    def zoomed(self, zoom: float | None, frame: Size, about: Point | None = None) -> "Viewport":
        """The part of the picture at `about` stays there."""
        if zoom is None:
            return Viewport(self.view)
        about = about or (self.view[0] / 2, self.view[1] / 2)
        zoomed = replace(self, zoom=zoom)
        return zoomed._pinned(self.place(frame).share_at(about), about, frame)

    def stepped(self, steps: int, frame: Size, about: Point | None = None) -> "Viewport":
        fit = Viewport(self.view).scale(frame)
        ladder = [None, *(zoom for zoom in ZOOMS if zoom > fit * 1.05 or zoom == 1 > fit)]
        rung = sum(zoom <= self.scale(frame) for zoom in ladder if zoom)
        return self.zoomed(ladder[min(max(rung + steps, 0), len(ladder) - 1)], frame, about)

    def panned(self, by: Point, frame: Size) -> "Viewport":
        return self._pinned(self.place(frame).share_at((0, 0)), by, frame) if self.zoom else self

    def _pinned(self, share: Point, point: Point, frame: Size) -> "Viewport":
        extent = self.place(frame).extent
        x, y = (share[axis] + (self.view[axis] / 2 - point[axis]) / extent[axis] for axis in (0, 1))
        return replace(self, centre=(x, y))


def _place_along(length: int, magnification: int, view: int, centre: float) -> tuple[int, int, int]:
    extent = length * magnification
    if extent <= view:
        return (view - extent) // 2, 0, length
    origin = min(0, max(view - extent, round(view / 2 - centre * extent)))
    first = -origin // magnification
    return origin, first, math.ceil((view - origin) / magnification) - first
