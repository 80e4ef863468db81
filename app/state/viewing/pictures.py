"""What workers render for the canvas, the histogram and the thumbnails."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from app.state.shoot.entry import Entry
from app.state.viewing.display import Display
from app.state.viewing.sections import left_out, settings_of
from app.state.viewing.view import Showing
from app.state.viewing.viewport import Placement
from engine.adjust.edit import GEOMETRY_FIELDS, NEUTRAL, WHOLE, Edit
from engine.adjust.frame import frame_of
from engine.core.view import SMALL_EDGE, Region, fit_within
from engine.models.meter.reading import Reading

if TYPE_CHECKING:
    from engine.develop.development import Development

BLOWN, BLOCKED = (255, 40, 40), (40, 110, 255)


@dataclass(frozen=True)
class Request:
    edit: Edit
    placement: Placement
    display: Display
    clipping: bool


@dataclass(frozen=True, eq=False)
class Picture:
    request: Request
    pixels: np.ndarray  # the placement's region, in the display's colours
    settled: bool  # no denoising is still to come


@dataclass(frozen=True, eq=False)
class Overview:
    """The whole frame, small, and what was measured on the way."""

    edit: Edit
    pixels: np.ndarray  # sRGB
    histogram: np.ndarray  # (3, 256)
    resolved: Edit
    reading: Reading
    stops: float
    before_curve: np.ndarray  # the histogram of what the curve is given


def original_of(edit: Edit) -> Edit:
    return replace(NEUTRAL, **{name: getattr(edit, name) for name in GEOMETRY_FIELDS})


def shown_edit(entry: Entry, showing: Showing) -> Edit:
    """While cropping, the whole frame is shown."""
    look = replace(entry.look, **dict(showing.preview)) if showing.preview else entry.look
    look = look.without(settings_of(*off)) if (off := left_out(entry.edit, showing)) else look
    return replace(look, crop=WHOLE) if showing.tool == "crop" else look


def request_for(development: Development, edit: Edit, showing: Showing) -> Request:
    placement = showing.viewport.place(frame_of(edit, development.photo.size).size)
    return Request(edit, placement, showing.display, showing.clipping)


def render_picture(development: Development, request: Request, *, draft: bool) -> Picture:
    edit, size, region = request.edit, request.placement.size, request.placement.region
    # Asked first: denoising may finish on another thread while a draft is drawn.
    settled = not draft or development.is_settled(edit, size=size, region=region)
    pixels = development.render(edit, size=size, region=region, space=request.display.space, draft=draft)
    if request.clipping:
        pixels = mark_clipping(pixels)
    pixels = _on_white(pixels, development.alpha(edit, size), region)
    return Picture(request, request.display.from_space(pixels), settled)


def _on_white(pixels: np.ndarray, alpha: np.ndarray | None, region: Region) -> np.ndarray:
    """As a JPEG export shows transparency."""
    if alpha is None:
        return pixels
    x, y, width, height = region
    opacity = alpha[y : y + height, x : x + width, None] / np.float32(np.iinfo(alpha.dtype).max)
    return (255.5 - (255 - pixels) * opacity).astype(np.uint8)


def render_small(development: Development, edit: Edit, t: float | None = None) -> np.ndarray:
    size = fit_within(frame_of(edit, development.photo.size).size, SMALL_EDGE)
    pixels = development.render(edit, size=size, draft=True, t=t)
    return _on_white(pixels, development.alpha(edit, size), (0, 0, *size))


def render_overview(development: Development, edit: Edit) -> Overview:
    pixels = render_small(development, edit)
    histogram, uncurved = _histogram(pixels), edit.without(["curve", "grading", "lut"])
    before_curve = histogram if uncurved == edit else _histogram(render_small(development, uncurved))
    resolved = development.resolve(edit)
    reading, stops = development.reading(edit), development.stops(edit)
    return Overview(edit, pixels, histogram, resolved, reading, stops, before_curve)


def _histogram(pixels: np.ndarray) -> np.ndarray:
    return np.stack([np.bincount(pixels[..., channel].ravel(), minlength=256) for channel in range(3)])


def mark_clipping(pixels: np.ndarray) -> np.ndarray:
    """Red where any channel is full, and blue where all are empty."""
    brightest = np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
    marked = pixels.copy()
    marked[brightest == 255] = BLOWN
    marked[brightest == 0] = BLOCKED
    return marked
