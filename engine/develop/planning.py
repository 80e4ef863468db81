"""From an analysis and an edit to the tables that a render takes."""

import numpy as np
from numpy.typing import ArrayLike

from engine.adjust.edit import Edit
from engine.adjust.manual import adjust_colours, white_balance
from engine.core.film import FILM
from engine.core.ops import NUMPY
from engine.core.photo import Encoding, OutputSpace
from engine.develop.analysis import Analysis
from engine.library.luts.grading import grade_of
from engine.models.flowlut.table import LUT_SIZE, flat_table, lattice
from engine.models.illumflow.cast import NO_CAST
from engine.models.illumflow.light import relight
from engine.models.sketch import Sketch
from engine.models.small_copies import GRID
from engine.render.balance import balance_table
from engine.render.plan import Line, Maps, Plan, Tables, Variant

_IDENTITY = lattice(LUT_SIZE)
_UNUSED = 0.0
_NO_LINE = Line(*np.zeros((2, GRID, GRID), np.float32))
_CAST_ONSET = 0.25
_FILM_WHITE = 2.0  # the light that the film curve shows as all but white


def _flat(values: ArrayLike) -> np.ndarray:
    return np.ascontiguousarray(values, np.float32).ravel()


def _lines(slopes: np.ndarray, offsets: np.ndarray) -> list[Line]:
    """One for each channel of a batch of one."""
    return list(map(Line, slopes[0], offsets[0]))


def _clipping_light(sketch: Sketch, encoding: Encoding) -> float:
    # An HDR file does not say where its camera clipped, but that cannot be under its own highlights.
    return min(encoding.clips_at or max(sketch.highlight**2, _FILM_WHITE), encoding.curve[-1])


def _balance(edit: Edit, sketch: Sketch, encoding: Encoding | None, shift: float) -> list[float]:
    """`shift` is the lowest along the path. It brings into view what would be too bright to show."""
    grey = white_balance(edit).sum(1).clip(1e-3)
    if encoding and encoding.scene_linear:
        return balance_table(np.sqrt(grey), _clipping_light(sketch, encoding) ** 0.5, np.inf)
    darkened_white = relight(NUMPY, [1.0] * 3, 1.0, min(shift, 0.0), [1.0] * 3, False)[0]
    return balance_table(grey ** (1 / 2.2), 1.0, 1 / darkened_white)


def make_plan(
    analysis: Analysis,
    encoding: Encoding | None,
    edit: Edit,
    space: OutputSpace | None,
    bits: int,
    fusion: np.ndarray | None = None,
    t: float | None = None,
) -> Plan:
    """`edit` has its autos filled in. A part that it leaves at zero runs no network.

    `fusion` holds one-photo fusion's maps. `t` replaces the edit's, and may lie past the slider's ends.
    """
    t = (edit.t or 0.0) if t is None else t
    scene_linear = analysis.sketch.scene_linear
    illumination = velocity = red = green = blue = _NO_LINE
    travel, cast, table = (0.0, 0.0), NO_CAST, _IDENTITY
    if lit := bool(t) or fusion is not None:
        path = analysis.path
        [illumination], [velocity] = _lines(*path.illumination), _lines(*path.velocity)
        travel, cast = analysis.travel(t, edit), path.cast if t > 0 else NO_CAST
        if fusion is not None:  # it adds light at t = 0 too, where a cast must not set in at once
            cast = cast * min(t / _CAST_ONSET, 1)
    if edit.amount:
        look = analysis.look(edit.style)
        red, green, blue = _lines(*(edit.amount * part for part in look.lifts[-1]))
        table = table + edit.amount * look.changes
    curve, matrix = encoding.decoding if encoding else (None, _UNUSED)
    grade = grade_of(edit)
    tables = Tables(
        curve=_UNUSED if curve is None else curve,
        matrix=matrix,
        denoise=edit.denoise,
        balance=_balance(
            edit, analysis.sketch, encoding, travel[1] + (0 if fusion is None else fusion.min())
        ),
        pivot=analysis.sketch.pivot,
        travel=travel,
        cast=cast,
        film=FILM,
        changes=flat_table(adjust_colours(table, edit) - _IDENTITY),
        grade=grade.changes if grade else _UNUSED,
        grade_size=grade.side if grade else _UNUSED,
        output_matrix=space.matrix if space else _UNUSED,
        output_gamma=space.gamma if space and space.gamma else _UNUSED,
    )
    variant = Variant(
        profiled=encoding is not None,
        scene_linear=scene_linear,
        converted=space is not None,
        plain_gamma=bool(space and space.gamma),
        bits=bits,
        fused=fusion is not None,
        graded=grade is not None,
        straight=curve is None,
        lit=lit,
        mended=lit and bool(analysis.path.cast.any()),  # at every t, so that the slider keeps to one kernel
    )
    maps = Maps(illumination, velocity, red, green, blue, () if fusion is None else list(fusion))
    return Plan(variant, Tables(*map(_flat, tables)), maps.stacked())
