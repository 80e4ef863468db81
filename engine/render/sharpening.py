"""What sharpening adds to a pixel, from its neighbours. Written once for torch and Halide."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from engine.core.ops import Colour, Ops, Value, dot, total
from engine.models.small_copies import LUMA
from engine.render.plan import LAYER_SCALE, NOISE_SCALE

REACH = 6  # of the blur
MARGIN = REACH + 2  # the mask is a mean of the blur's slopes
# How far a pixel may pass all its neighbours: as a share of the range between them, and of the pivot.
_OVERSHOOT, _STRONGEST_HALO = 0.7, 0.15
_NOISE_CLEARANCE = 2.5  # a slope under this many times the noise's own is not sharpened
_STEEPEST_MASK = 0.08  # a slope, for each pixel and as a share of the brightness

Neighbours = Callable[[int, int], Value]  # a plane's value so far across and down


class Sharpening(NamedTuple):
    """Lengths are in the pixels that are rendered."""

    gain: float
    radius: float
    mask: float
    noise: float  # the deviation that is left, in working colour
    denoise: float
    pivot: float

    def table(self) -> np.ndarray:
        # Unlike a sampled Gaussian, this one keeps its variance at any radius, so a small view stays true.
        blur = np.fft.irfft(np.exp(self.radius**2 * (np.cos(np.linspace(0, np.pi, 33)) - 1)))[: REACH + 1]
        blur /= 2 * blur.sum() - blur[0]
        whole = np.r_[blur[:0:-1], blur]
        # What white noise leaves in the two slopes.
        passed = np.sqrt(2) * np.linalg.norm(whole) * np.linalg.norm(np.convolve(whole, [1, 0, -1]))
        flat = 2 * _STEEPEST_MASK * self.mask**2
        least = _NOISE_CLEARANCE * passed * self.noise + flat * self.pivot + 1e-4
        halo = _STRONGEST_HALO * self.pivot
        return np.array([-self.denoise / NOISE_SCALE, self.gain, least, flat, halo, *blur], np.float32)


def sharpening_of(ops: Ops, around: Callable[[Value], Neighbours], colour: Colour, table: Value) -> Value:
    """An unsharp mask on luma alone, so that it makes no colour fringe. Ready to be stored as a layer."""
    gain, least, flat, halo, *blur = (table[n] for n in range(1, 6 + REACH))

    def blurred(line: Callable[[int], Value]) -> Value:
        return dot(blur, [line(0), *(line(-step) + line(step) for step in range(1, REACH + 1))])

    def over_nine(combine: Callable[[Value, Value], Value], plane: Neighbours) -> Value:
        return reduce(combine, (plane(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)))

    luma = around(dot(LUMA, colour))
    half_blurred = around(blurred(lambda down: luma(0, down)))
    soft = around(blurred(lambda across: half_blurred(across, 0)))
    slopes = soft(1, 0) - soft(-1, 0), soft(0, 1) - soft(0, -1)
    steepness = around(dot(slopes, slopes))
    mean_square = total(steepness(across, down) for across, down in ((-1, -1), (1, -1), (-1, 1), (1, 1))) / 4
    clearance = ops.sqrt(mean_square) / (least + flat * ops.absolute(soft(0, 0)))
    mask = ops.clamp(1.5 * clearance - 0.75, 0.0, 1.0)

    lowest, highest = over_nine(ops.least, luma), over_nine(ops.most, luma)
    room = ops.least(_OVERSHOOT * (highest - lowest), halo)
    sharp = luma(0, 0) + gain * (luma(0, 0) - soft(0, 0))
    added = ops.least(ops.most(sharp, lowest - room), highest + room) - luma(0, 0)
    return ops.clamp(mask * added, -1.0, 1.0) * LAYER_SCALE
