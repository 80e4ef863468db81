"""Pictures of what the networks made of a photo."""

from typing import NamedTuple

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from engine.analysis import Analysis
from engine.edit import Edit
from engine.flowlut.bank import apply_changes
from engine.flowlut.priors import PRIORS
from engine.illumflow.tdn import DARKEST
from engine.render.look import bend
from engine.render.ops import TORCH
from engine.render.view import Size
from engine.thumbnails import brightest, guide_for


class Inside(NamedTuple):
    illumination: np.ndarray
    reflectance: np.ndarray
    lut_weights: dict[str, float]
    flow_steps: list[np.ndarray]


def look_inside(analysis: Analysis, edit: Edit, size: Size) -> Inside:
    def picture(values: Tensor) -> np.ndarray:
        scaled = F.interpolate(values.expand(1, 3, -1, -1), size[::-1], mode="bicubic")
        return (255 * scaled[0].clamp(0, 1)).round().byte().permute(1, 2, 0).contiguous().cpu().numpy()

    sketch, look = analysis.sketch, analysis.look(edit.style)
    shown = sketch.show(sketch.detailed)
    illumination = analysis.path.illumination.at(brightest(shown)).clamp_min(DARKEST)
    gain = (analysis.picture_at(edit.t or 0.0) + DARKEST) / (sketch.shown + DARKEST)
    looked_up = apply_changes(shown * F.interpolate(gain, shown.shape[2:], mode="bilinear"), look.changes)
    guide = guide_for(sketch.detailed, sketch.pivot)
    return Inside(
        picture(illumination),
        picture(shown / illumination),
        dict(zip(PRIORS, look.weights.tolist(), strict=True)),
        [picture(bend(TORCH, looked_up, lift.at(guide))) for lift in look.lifts],
    )
