"""All that a render needs besides pixels: a few small tables."""

from typing import NamedTuple

from engine.core.ops import Value
from engine.render.tone_maps import TONE_COUNT

MAP_COUNT = 10  # slope and offset of the illumination, of its velocity, and of each channel's refinement
SLOPES, OFFSETS = [2, 4, 5, 6], [3, 7, 8, 9]  # those that follow the guide: all but the illumination
NOISE_SCALE = 16384  # noise is kept as int16, in working colour times this


class Tables(NamedTuple):
    """Each is flat and float32."""

    curve: Value  # the photo's encoding
    matrix: Value
    denoise: Value  # its strength
    balance: Value  # a gain for each channel, and how they meet at white
    pivot: Value  # of the guide
    travel: Value  # the share of the velocity that is applied, and a shift that is the same everywhere
    cast: Value
    film: Value
    changes: Value  # the LUT less the identity
    grade: Value  # the same of the user's LUT
    grade_size: Value  # its side
    output_matrix: Value
    output_gamma: Value


class Variant(NamedTuple):
    """The choices that change which arithmetic is done."""

    profiled: bool  # the source is not sRGB
    scene_linear: bool
    converted: bool  # the output is not sRGB
    plain_gamma: bool  # and has a power curve
    bits: int
    fused: bool = False  # one-photo fusion's maps follow the others
    graded: bool = False  # there is a user's LUT
    straight: bool = False  # the source's curve is, so its slope is in the matrix
    lit: bool = True  # the light moves at all
    mended: bool = False  # and the photo has a cast

    @property
    def map_count(self) -> int:
        return MAP_COUNT + TONE_COUNT * self.fused


class Plan(NamedTuple):
    variant: Variant
    tables: Tables
    maps: Value  # (variant.map_count, rows, columns), stretched over the whole frame
