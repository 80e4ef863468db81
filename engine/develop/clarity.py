"""A photo's mid-scale contrast: how far each pixel stands from those nearby that are of about its tone."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from engine.core.arrays import Array, stretched
from engine.core.colour import through_film
from engine.core.film import FILM
from engine.core.ops import NUMPY, total
from engine.core.photo import Encoding
from engine.models.sketch import working_colour
from engine.models.small_copies import luma

EDGE = 1024  # of the copy that it is found on
_MID_GREY = 0.4  # a darker photo is judged as if it were brightened to this
_REACH = 1 / 32  # of the long edge
_TONES = np.linspace(0, 1, 11, dtype=np.float32)
_EDGE_STEP, _SAME_SURFACE = 0.33, 0.08  # differences of tone
_BY_TEXTURE = 200  # a pixel stands out by at most this many times the slope of the texture around it
_TEXTURED = 0.1  # and where that allows this much, it counts in full
_MOST_LIFT = 0.55  # more would block the shadows
_NOISE_SLOPE, _SKY_SLOPE = 0.035, 0.06 / 255  # what noise of 1 leaves in that slope, and what a clear sky has


def clarity_of(pixels: np.ndarray, encoding: Encoding | None) -> np.ndarray:
    """(H, W): the lift that `bend` takes to double that contrast."""
    tone = _tone_of(pixels, encoding)
    texture = _mean_of_alike(_slope(tone), tone, _SAME_SURFACE, _REACH / 2)
    most = _BY_TEXTURE * (texture - _SKY_SLOPE).clip(1e-8)
    # A clear sky neither moves nor counts, so even a faint skyline has no halo on either side.
    detail = tone - _mean_of_alike(tone, tone, _EDGE_STEP, _REACH, (most[::2, ::2] / _TEXTURED).clip(1e-3, 1))
    return _eased(_eased(detail, most) / (tone * (1 - tone) + 0.02), _MOST_LIFT)


def _eased(values: np.ndarray, limit: Array) -> np.ndarray:
    return limit * np.tanh(values / limit)


def _tone_of(pixels: np.ndarray, encoding: Encoding | None) -> np.ndarray:
    colour = working_colour(pixels[None], encoding)
    if encoding and encoding.scene_linear:
        [colour] = through_film(NUMPY, [colour], FILM)
    tone = luma(colour)[0, 0].clip(0, 1)
    mean = min(float(tone.mean()) + 0.01, _MID_GREY)
    dimness = mean * (1 - _MID_GREY) / (_MID_GREY * (1 - mean))
    return tone / (tone + dimness * (1 - tone))


def _mean_of_alike(
    values: np.ndarray, tone: np.ndarray, step: float, reach: float, counts: Array = 1.0
) -> np.ndarray:
    """A bilateral filter, through a coarse map for each tone. Pixels `step` apart hardly count.

    The maps are made from every other pixel each way, and `counts` says how much each of those counts.
    """
    down, across = (_gathering(side, reach * max(tone.shape)) for side in tone.shape)
    some_values, some_tones = values[::2, ::2].copy(), tone[::2, ::2].copy()

    def share_of(centre: np.float32) -> np.ndarray:
        weights = counts * np.exp(-np.square(np.square((some_tones - centre) / step)).clip(max=16))
        means = (down @ (weights * some_values) @ across.T) / (down @ weights @ across.T)
        return (1 - abs(tone - centre) * (len(_TONES) - 1)).clip(0) * stretched(means, *tone.shape)

    return total(map(share_of, _TONES))


def _gathering(length: int, sigma: float) -> np.ndarray:
    """(cells, every other pixel): Gaussian weights, with two cells to a sigma."""
    cells = round(2 * length / sigma) + 1
    apart = (np.arange(cells)[:, None] + 0.5) * (length / cells) - (np.arange(0, length, 2) + 0.5)
    return np.exp(-0.5 * np.square(apart / sigma).clip(max=40), dtype=np.float32)


def _slope(tone: np.ndarray) -> np.ndarray:
    """Of texture alone. A lone edge is too thin to count, and what noise adds is taken off."""
    soft = np.pad(_nearby(np.add, _nearby(np.add, tone, 1), 1) / 81, 1, "edge")
    across, down = soft[1:-1, 2:] - soft[1:-1, :-2], soft[2:, 1:-1] - soft[:-2, 1:-1]
    least = _nearby(np.minimum, np.sqrt(across * across + down * down) / 2, 3)
    return least - _NOISE_SLOPE * abs(tone - soft[1:-1, 1:-1])


def _nearby(combine: Callable, plane: np.ndarray, reach: int) -> np.ndarray:
    height, width = plane.shape
    padded, steps = np.pad(plane, reach, "edge"), range(2 * reach + 1)
    rows = reduce(combine, (padded[step : step + height] for step in steps))
    return reduce(combine, (rows[:, step : step + width] for step in steps))
