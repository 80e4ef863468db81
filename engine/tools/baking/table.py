"""One photo's edit as a table of colours."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.adjust.edit import NEUTRAL, Edit
from engine.adjust.frame import frame_of
from engine.core.film import film_inverse
from engine.core.ops import NUMPY
from engine.core.view import SMALL_EDGE, fit_within
from engine.develop.development import Development
from engine.library.luts.cube import UNIT, Table
from engine.models.flowlut.table import lattice
from engine.render.pixel import shade

_DARK = 0.1  # such a photo would lie within three steps of a 33-point table
_SAMPLES = 48  # along each edge of the frame
_NODES = 17  # along each edge of the lattice that the maps are averaged on
_REACH = 0.12  # how alike two colours are that share their maps; less follows one photo, but bands on others
_DOUBT = 1e-3  # the weight of the photo's average, which colours that it lacks fall back on


class Baked(NamedTuple):
    values: np.ndarray  # (blue, green, red, 3), from the photo as shot to the edited photo, both in sRGB
    missed: float  # the mean distance from the edited photo, in 8-bit levels: what is local


def bake(development: Development, edit: Edit, side: int | None = None) -> Baked:
    """The render's own arithmetic on every colour, with the local maps of the places that have it."""
    edit, photo = replace(edit, denoise=0.0), development.photo
    plan, places = development.plan(edit), _places(edit, photo.size)
    size = fit_within(photo.size, SMALL_EDGE)
    as_shot = _at(development.render(NEUTRAL, size=size, bits=16), places) / 65535
    maps = _at(np.moveaxis(plan.maps, 0, -1), places)
    side = side or (65 if np.median(as_shot) < _DARK else 33)
    by_colour = _maps_by_colour(as_shot, maps)
    variant = plan.variant._replace(profiled=False)

    def shaded(colours: np.ndarray, maps: np.ndarray) -> np.ndarray:
        working = np.sqrt(film_inverse(colours)) if photo.scene_linear else colours
        shown = shade(NUMPY, variant, plan.tables, list(maps.T), list(working.T), None)
        return np.stack(shown, -1).clip(0, 1)

    planes = zip(lattice(side).reshape(side, -1, 3), _stretched(by_colour, side), strict=True)
    values = np.stack([shaded(colours, at.reshape(side**2, -1)) for colours, at in planes])
    values = values.reshape(side, side, side, 3).astype(np.float32)
    missed = np.abs(Table(values, UNIT).apply(as_shot) - shaded(as_shot, maps)).mean()
    return Baked(values, 255 * float(missed))


def _places(edit: Edit, photo_size: tuple[int, int]) -> np.ndarray:
    """An even grid over what the crop keeps, as (x, y) shares of the whole photo."""
    frame, steps = frame_of(edit, photo_size), (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    x, y = np.meshgrid(steps * frame.size[0], steps * frame.size[1])
    points = np.stack([x, y, np.ones_like(x)], -1).reshape(-1, 3) @ frame.to_photo.T
    return points[:, :2] / points[:, 2:] / photo_size


def _at(picture: np.ndarray, places: np.ndarray) -> np.ndarray:
    size = np.array(picture.shape[1::-1])
    x, y = (places * size).astype(int).clip(0, size - 1).T
    return picture[y, x]


def _maps_by_colour(colours: np.ndarray, maps: np.ndarray) -> np.ndarray:
    """(blue, green, red, map). Colours are compared by their square roots, which spreads a dark photo's."""
    nodes = np.linspace(0, 1, _NODES)[:, None]
    red, green, blue = (np.exp(-0.5 * ((nodes - channel) / _REACH) ** 2) for channel in np.sqrt(colours).T)
    weights = np.einsum("bn,gn,rn->bgrn", blue, green, red) / len(colours)
    return (weights @ maps + _DOUBT * maps.mean(0)) / (weights.sum(-1, keepdims=True) + _DOUBT)


def _stretched(by_colour: np.ndarray, side: int) -> np.ndarray:
    places = np.sqrt(np.linspace(0, 1, side)) * (_NODES - 1)
    shares = np.maximum(1 - np.abs(places[:, None] - np.arange(_NODES)), 0)
    return np.einsum("Bb,Gg,Rr,bgrm->BGRm", shares, shares, shares, by_colour, optimize=True)
