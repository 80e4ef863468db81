"""What the adjustments add to the plan, put together. Training gives each setting as a batch of values."""

from collections.abc import Mapping

import numpy as np

from engine.adjust.edit import ADJUSTMENTS, Edit
from engine.adjust.tones import LUMINANCE
from engine.core.arrays import Array, namespace, to_device
from engine.core.colour import transform
from engine.core.ops import dot, total
from engine.render.tone_maps import TONE_COUNT, WHITE_SHARE

Settings = Mapping[str, Array]  # by name; one that is left out does nothing

# Linear sRGB to Bradford's cone responses, scaled so that white is (1, 1, 1).
_TO_CONES = np.array([[0.4490, 0.5219, 0.0291], [0.0535, 0.9239, 0.0226], [0.0196, 0.0805, 0.8999]])
_FROM_CONES = np.linalg.inv(_TO_CONES).ravel().tolist()
_RAW_SHARE = 0.5  # a RAW's shift has no shoulder to soften it, so this much looks the same
_CONE_GAINS = {name: one.cone_gains for name, one in ADJUSTMENTS.items() if one.cone_gains}


def moved(edit: Edit) -> Settings:
    """The sliders that are away from zero."""
    sliders = {name: getattr(edit, name) for name, one in ADJUSTMENTS.items() if one.is_slider}
    return {name: np.float32(value) for name, value in sliders.items() if value}


def white_balance(settings: Settings) -> list[Array]:
    """A gain for each channel of linear sRGB. Together they keep a grey's luminance."""
    if not (names := [name for name in _CONE_GAINS if name in settings]):
        return list(np.ones(3))
    moves = [total(settings[name] * _CONE_GAINS[name][cone] for name in names) for cone in range(3)]
    gains = transform(_FROM_CONES, [namespace(move).exp(move) for move in moves])
    return [(gain / dot(gains, LUMINANCE.tolist())).clip(1e-3) for gain in gains]


def neutralising_balance(linear: np.ndarray) -> tuple[float, float]:
    """The warmth and tint that make this linear sRGB colour grey. They may lie outside the sliders."""
    cones = np.log(np.maximum(_TO_CONES @ linear, 1e-6))
    directions = np.stack([_CONE_GAINS["warmth"], _CONE_GAINS["tint"], np.ones(3)], 1)
    warmth, tint, _ = np.linalg.solve(directions, -cones)
    return float(warmth), float(tint)


def has_local_light(settings: Settings) -> bool:
    return any(ADJUSTMENTS[name].light for name in settings)


def local_light(surroundings: Array, settings: Settings, scene_linear: bool) -> Array:
    """The shift for each tone and place."""
    fields = ((value, ADJUSTMENTS[name].light) for name, value in settings.items())
    maps = total(value * field(surroundings) for value, field in fields if field)
    if scene_linear:
        return _RAW_SHARE * maps
    # Darkened white is only grey, since the file holds nothing above it.
    spared = (np.arange(TONE_COUNT)[:, None, None] == TONE_COUNT - 1) * (1 - WHITE_SHARE)
    return maps - maps.clip(max=0) * to_device(maps, spared)


def correct_colours(values: Array, settings: Settings) -> Array:
    """What is done to sRGB-encoded values before the look is given them."""
    for name, value in settings.items():
        if step := ADJUSTMENTS[name].correction:
            values = step(values, value)
    return values


def adjust_colours(colours: np.ndarray, edit: Edit) -> np.ndarray:
    """What the adjustments add to the colour table, on sRGB-encoded colours (..., 3)."""
    for name, value in sorted(edit.changed().items(), key=lambda setting: ADJUSTMENTS[setting[0]].order):
        if step := ADJUSTMENTS[name].colours:
            colours = step(colours, value)
    return colours
