"""One-photo fusion at one pixel: a further shift along the path of light, which depends on its tone."""

from engine.core.ops import Ops, Value
from engine.models.illumflow.light import guide_of

TONE_COUNT = 6  # the shift has a coarse map for each of these tones, and is straight between them
_SCENE_WHITE = 2.0  # in a RAW's working colour


def tone_shares(ops: Ops, brightest: Value, pivot: Value, scene_linear: bool) -> list[Value]:
    """How much of each tone's map a pixel takes. They add up to 1."""
    spread = pivot + 0.5  # nearer to even than the other maps' guide, which leaves a sky too little room
    place = guide_of(brightest, spread) / guide_of(_SCENE_WHITE if scene_linear else 1.0, spread)
    place = ops.least(place, 1.0) * (TONE_COUNT - 1)
    return [ops.most(1.0 - ops.absolute(place - tone), 0.0) for tone in range(TONE_COUNT)]
