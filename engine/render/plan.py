"""All that a render needs besides pixels: a few small tables."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.core.ops import Value
from engine.render.tone_maps import TONE_COUNT

NOISE_SCALE = 16384  # noise is kept as int16, in working colour times this
LAYER_SCALE = 8192  # and the other layers are times this


class Line(NamedTuple):
    """A map that follows the photo's edges: at each place, a straight line through a guide."""

    slope: Value
    offset: Value

    def at(self, guide: Value) -> Value:
        return self.slope * guide + self.offset


class Maps(NamedTuple):
    """Processors take them as one stack, and know nothing of what each is."""

    illumination: Line  # through the brightest channel. The rest go through the guide
    velocity: Line
    red: Line  # the look's local refinement
    green: Line
    blue: Line
    tones: Sequence[Value] = ()  # a further shift for each tone

    @classmethod
    def of(cls, stack: Sequence[Value]) -> "Maps":
        lines: list[Value] = [Line(stack[at], stack[at + 1]) for at in range(0, LINE_MAPS, 2)]
        return cls._make([*lines, stack[LINE_MAPS:]])

    def stacked(self) -> np.ndarray:
        *lines, tones = self
        return np.stack([*chain(*lines), *tones], dtype=np.float32)


LINE_MAPS = 2 * (len(Maps._fields) - 1)


class Layers(NamedTuple):
    """Planes of a view's own size, in the order that they apply, or `None`. A slider only scales its own."""

    noise: Value = None  # of three channels, and the rest of one
    sharpen: Value = None
    output_sharpen: Value = None
    vignette: Value = None  # to the map of t
    clarity: Value = None
    grain: Value = None


NO_LAYERS = Layers()


def as_layer(plane: np.ndarray) -> np.ndarray:
    return (plane * LAYER_SCALE).round().clip(-32767, 32767).astype(np.int16)[..., None]


class Tables(NamedTuple):
    """Each is flat and float32."""

    curve: Value  # the photo's encoding
    matrix: Value
    strengths: Value  # of each of the layers
    balance: Value  # a gain for each channel, and how they meet at white
    pivot: Value  # of the guide
    travel: Value  # the share of the velocity that is applied, and a shift that is the same everywhere
    cast: Value
    film: Value
    changes: Value  # the LUT less the identity
    gamut_kept: Value  # the share of what lies outside sRGB. The table cannot make that grey
    fine_curves: Value  # what is added to red, to green and to blue
    grade: Value  # the same of the user's LUT
    grade_size: Value  # its side
    output_matrix: Value
    output_gamma: Value


class Source(NamedTuple):
    """What of a `Variant` says how stored values are read."""

    profiled: bool
    scene_linear: bool
    straight: bool


class Variant(NamedTuple):
    """The choices that change which arithmetic is done."""

    profiled: bool  # the source is not sRGB
    scene_linear: bool
    converted: bool  # the output is not sRGB
    plain_gamma: bool  # and has a power curve
    bits: int
    toned: bool = False  # the tones' maps follow the others
    curved: bool = False  # `gamut_kept` and `fine_curves` are in use
    graded: bool = False  # there is a user's LUT
    straight: bool = False  # the source's curve is, so its slope is in the matrix
    lit: bool = True  # the light moves at all
    mended: bool = False  # and the photo has a cast

    @property
    def source(self) -> Source:
        return Source(self.profiled, self.scene_linear, self.straight)

    @property
    def map_count(self) -> int:
        return LINE_MAPS + TONE_COUNT * self.toned


class Plan(NamedTuple):
    variant: Variant
    tables: Tables
    maps: Value  # `Maps`, stacked: (variant.map_count, rows, columns), stretched over the whole frame
