"""A badly dark photo's cast, at one pixel.

Near black a camera's curve is straight, so brightening alone leaves shadows too deep and their tint too
strong. What mends that differs from tone to tone, so a cast weighs several terms. None of them lifts black.
"""

import numpy as np

from engine.core.ops import Colour, Ops, Value, total
from engine.models.illumflow.light import guide_of

TERM_COUNT = 11  # for each channel
CAST_SIZE = 3 * TERM_COUNT + 2  # the last two bend the tones of all channels alike
NO_CAST = np.zeros(CAST_SIZE, np.float32)
_TOE, _GREY_TOE = 0.3, 0.1  # where they level out, as shares of the pivot


def mend(ops: Ops, colour: Colour, pivot: Value, cast: Value) -> list[Value]:
    """The colour of the light that is added."""
    light = [ops.most(value, 0.0) for value in colour]
    guide = guide_of(ops.most(ops.most(light[0], light[1]), light[2]), pivot)
    grey, tone = total(light) * (1 / 3), guide - 0.5
    toes = [pivot * guide_of(value, _TOE * pivot) for value in light]
    grey_toe = pivot * guide_of(grey, _GREY_TOE * pivot)
    scale = ops.exp(tone * (cast[CAST_SIZE - 2] + tone * cast[CAST_SIZE - 1]))
    *toes, scale = ops.keep([*toes, grey_toe, scale])
    terms = [*colour, *(value * (1.0 - guide) for value in light), *toes, pivot]
    changes = (total(cast[c * TERM_COUNT + n] * term for n, term in enumerate(terms)) for c in range(3))
    mended = [scale * (value + change) for value, change in zip(colour, changes, strict=True)]
    # Never below zero, so no channel can fall while the rest rise.
    return ops.keep([ops.most(new, ops.least(old, 0.0)) for old, new in zip(colour, mended, strict=True)])


def untinted(cast: np.ndarray) -> np.ndarray:
    """The same tones, with grey left grey."""
    weights = cast[:-2].reshape(3, TERM_COUNT)
    return np.concatenate([*[weights.mean(0)] * 3, cast[-2:]])
