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
Balance = tuple[float, float]  # the Warmth and Tint sliders

# Linear sRGB to Bradford's cone responses, scaled so that white is (1, 1, 1).
_TO_CONES = np.array([[0.4490, 0.5219, 0.0291], [0.0535, 0.9239, 0.0226], [0.0196, 0.0805, 0.8999]])
_FROM_CONES = np.linalg.inv(_TO_CONES).ravel().tolist()
_RAW_SHARE = 0.5  # a RAW's shift has no shoulder to soften it, so this much looks the same
_CONE_GAINS = {name: one.cone_gains for name, one in ADJUSTMENTS.items() if one.cone_gains}
_EVEN_PART = 0.5  # of Warmth and Tint, within which the strength is the slider's value
_GROWTH = 12.0  # beyond it, so that the ends reach the colours under water


def strength_of(value: Array) -> Array:
    """Of Warmth or Tint, in the even units that the meter and `white_balance` use."""
    return value + _GROWTH * np.sign(value) * np.maximum(abs(value) - _EVEN_PART, 0) ** 2


def slider_for(strength: Array) -> Array:
    beyond = np.maximum(abs(strength) - _EVEN_PART, 0)
    return strength - np.sign(strength) * (beyond - 2 * beyond / (1 + np.sqrt(1 + 4 * _GROWTH * beyond)))


def moved(edit: Edit) -> Settings:
    """The sliders that are away from zero, with warmth and tint as strengths."""
    sliders = {name: getattr(edit, name) for name, one in ADJUSTMENTS.items() if one.is_slider}
    sliders |= {name: strength_of(sliders[name] or 0.0) for name in _CONE_GAINS}
    return {name: np.float32(value) for name, value in sliders.items() if value}


def white_balance(settings: Settings) -> list[Array]:
    """A gain for each channel of linear sRGB. Together they keep a grey's luminance."""
    if not (names := [name for name in _CONE_GAINS if name in settings]):
        return list(np.ones(3))

    def moves(strengths: Settings) -> list[Array]:
        return [total(strengths[name] * _CONE_GAINS[name][cone] for name in names) for cone in range(3)]

    # Past a strength of 1 the cones' gains would soon empty a channel, so the rest scales the channels.
    exp = namespace(settings[names[0]]).exp
    near = moves({name: settings[name].clip(-1, 1) for name in names})
    far = transform(_FROM_CONES, [whole - part for whole, part in zip(moves(settings), near, strict=True)])
    gains = transform(_FROM_CONES, [exp(move) for move in near])
    gains = [gain * exp(move) for gain, move in zip(gains, far, strict=True)]
    return [gain / dot(gains, LUMINANCE.tolist()) for gain in gains]


def gains_at(warmth: Array, tint: Array) -> np.ndarray:
    """(..., 3), for these values of the sliders."""
    return np.stack(white_balance({"warmth": strength_of(warmth), "tint": strength_of(tint)}), -1)


def balance_giving(gains: np.ndarray) -> Balance:
    """The sliders whose gains are nearest to these in colour, by ever finer search."""
    best, around = np.zeros(2), np.mgrid[-20:21, -20:21].reshape(2, -1)
    for step in (0.2, 0.03, 0.003, 0.0002):  # of strength
        tried = slider_for(strength_of(best)[:, None] + step * around).clip(-1, 1)
        best = tried[:, np.log(gains_at(*tried) / gains).var(1).argmin()]
    warmth, tint = (best.round(4) + 0.0).tolist()
    return warmth, tint


def neutralising_balance(linear: np.ndarray) -> tuple[float, float]:
    """About the strengths of warmth and tint that make this linear sRGB colour grey."""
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
