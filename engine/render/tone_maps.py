"""Local light: a further shift along the path, which depends on a pixel's place and tone.

Each tone has its own coarse map, so what is done to a dark subject casts no halo on the sky beside it.
"""

import numpy as np

from engine.core.arrays import Array, namespace, pooled, to_device
from engine.core.guided import blur
from engine.core.ops import Ops, Value, ops_for
from engine.models.illumflow.light import guide_of
from engine.models.small_copies import GRID, brightest

TONE_COUNT = 6  # the shift is straight between them
_SCENE_WHITE = 2.0  # in a RAW's working colour
_STEEPEST_FALL = 0.35  # from one tone's shift to the next; more would flatten the tones between
_RAW_FALL = 0.2  # less, because a RAW's shift has no shoulder to soften it
WHITE_SHARE = 0.2  # of any darkening, in a picture that holds nothing above white
_ALIKE, _NEAR, _EVERYWHERE = 0.65, 3.5, 0.03  # in tones, in cells, and the whole photo's weight


def _tone_of(ops: Ops, brightest: Value, pivot: Value, scene_linear: bool) -> Value:
    spread = pivot + 0.5  # nearer to even than the other maps' guide, which leaves a sky too little room
    place = guide_of(brightest, spread) / guide_of(_SCENE_WHITE if scene_linear else 1.0, spread)
    return ops.least(place, 1.0) * (TONE_COUNT - 1)


def tone_shares(ops: Ops, brightest: Value, pivot: Value, scene_linear: bool) -> list[Value]:
    """How much of each tone's map a pixel takes. They add up to 1."""
    place = _tone_of(ops, brightest, pivot, scene_linear)
    return [ops.most(1.0 - ops.absolute(place - tone), 0.0) for tone in range(TONE_COUNT)]


def surroundings(working: Array, lit: Array, pivot: Array, scene_linear: bool) -> Array:
    """How bright, in `lit`, things of about each tone are near each place: (B, TONE_COUNT, GRID, GRID).

    Light that follows this, and not the pixel itself, leaves texture as strong as it was.
    """
    xp, tones = namespace(working), to_device(working, np.arange(TONE_COUNT)[:, None, None])
    place = _tone_of(ops_for(working), brightest(working).clip(0), pivot, scene_linear)
    weights = xp.exp((-0.5 * ((place - tones) / _ALIKE) ** 2).clip(-25))

    def nearby(planes: Array) -> Array:
        cells = pooled(planes, planes.shape[-1] // GRID)
        return blur(cells, _NEAR) + _EVERYWHERE * cells.mean(axis=(2, 3), keepdims=True)

    return (nearby(weights * brightest(lit).clip(1e-4, 1) ** 0.5) / nearby(weights)) ** 2


def in_order(maps: Array, scene_linear: bool) -> Array:
    """(..., TONE_COUNT, H, W), with no tone lifted past the next."""
    ops, ordered = ops_for(maps), [maps[..., -1, :, :]]
    for tone in reversed(range(TONE_COUNT - 1)):
        highest = ordered[0] + (_RAW_FALL if scene_linear else _STEEPEST_FALL)
        ordered.insert(0, ops.least(maps[..., tone, :, :], highest))
    return namespace(maps).stack(ordered, -3)
