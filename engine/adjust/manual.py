"""The colour adjustments, put together."""

import numpy as np

from engine.adjust.edit import ADJUSTMENTS, Edit
from engine.adjust.tones import LUMINANCE

# Linear sRGB to Bradford's cone responses, scaled so that white is (1, 1, 1).
_TO_CONES = np.array([[0.4490, 0.5219, 0.0291], [0.0535, 0.9239, 0.0226], [0.0196, 0.0805, 0.8999]])
_CONE_GAINS = {name: np.array(one.cone_gains) for name, one in ADJUSTMENTS.items() if one.cone_gains}


def white_balance(edit: Edit) -> np.ndarray:
    """A (3, 3) matrix on linear sRGB that keeps a grey's luminance."""
    moves = [value * _CONE_GAINS[name] for name, value in edit.changed().items() if name in _CONE_GAINS]
    if not moves:
        return np.eye(3)
    matrix = np.linalg.solve(_TO_CONES, np.exp(sum(moves))[:, None] * _TO_CONES)
    return matrix / (LUMINANCE @ matrix.sum(1))


def neutralising_balance(linear: np.ndarray) -> tuple[float, float]:
    """The warmth and tint that make this linear sRGB colour grey. They may lie outside the sliders."""
    cones = np.log(np.maximum(_TO_CONES @ linear, 1e-6))
    directions = np.stack([_CONE_GAINS["warmth"], _CONE_GAINS["tint"], np.ones(3)], 1)
    warmth, tint, _ = np.linalg.solve(directions, -cones)
    return float(warmth), float(tint)


def adjust_colours(colours: np.ndarray, edit: Edit) -> np.ndarray:
    """What the adjustments add to the colour table, on sRGB-encoded colours (..., 3)."""
    for name, value in sorted(edit.changed().items(), key=lambda setting: ADJUSTMENTS[setting[0]].order):
        if step := ADJUSTMENTS[name].colours:
            colours = step(colours, value)
    return colours
