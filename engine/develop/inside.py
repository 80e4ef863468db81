"""Pictures of what the networks made of a photo."""

from typing import NamedTuple

import numpy as np

from engine.adjust.edit import Edit
from engine.core.arrays import stretched
from engine.core.ops import NUMPY
from engine.core.view import Size
from engine.develop.planning import Planner
from engine.models.flowlut.look import look_up
from engine.models.flowlut.priors import PRIORS
from engine.models.flowlut.table import bend
from engine.models.illumflow.illumination import DARKEST
from engine.models.small_copies import brightest, guide_for


class Inside(NamedTuple):
    illumination: np.ndarray
    reflectance: np.ndarray
    lut_weights: dict[str, float]
    flow_steps: list[np.ndarray]


def look_inside(planner: Planner, edit: Edit, size: Size) -> Inside:
    def picture(values: np.ndarray) -> np.ndarray:
        scaled = np.broadcast_to(stretched(values[0], *size[::-1]), (3, *size[::-1]))
        return np.dstack(list(255 * scaled.clip(0, 1))).round().astype(np.uint8)

    analysis, sketch, look = planner.analysis, planner.analysis.sketch, planner.look
    shown = sketch.show(sketch.detailed)
    illumination = analysis.path.illumination.at(brightest(shown)).clip(DARKEST)
    gain = (analysis.picture_at(edit.t or 0.0) + DARKEST) / (sketch.shown + DARKEST)
    looked_up = look_up(shown * stretched(gain, *shown.shape[2:]), look.changes)
    guide = guide_for(sketch.detailed, sketch.pivot)
    return Inside(
        picture(illumination),
        picture(shown / illumination),
        dict(zip(PRIORS, look.weights.tolist(), strict=True)),
        [picture(bend(NUMPY, looked_up, lift.at(guide))) for lift in look.lifts],
    )
