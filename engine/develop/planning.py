"""From an analysis and an edit to the tables that a render takes."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.adjust.colouring import fine_curves, steps_of
from engine.adjust.edit import STYLES, Edit
from engine.adjust.manual import (
    Settings,
    correct_colours,
    has_local_light,
    local_light,
    moved,
    white_balance,
)
from engine.core.arrays import lerp, stretched
from engine.core.film import FILM
from engine.core.ops import NUMPY
from engine.core.photo import Encoding, OutputSpace
from engine.develop.analysis import Analysis
from engine.develop.colour_table import ColourTable
from engine.develop.layers import strengths_of
from engine.library.luts.grading import grade_of
from engine.models.flowlut.look import Look, decide_look, look_up
from engine.models.illumflow.cast import NO_CAST
from engine.models.illumflow.light import relight
from engine.models.illumflow.path import Shifts
from engine.models.sketch import Sketch
from engine.models.small_copies import GRID, SMALL, guide_for, to_grid
from engine.render.balance import balance_table
from engine.render.pixel import light
from engine.render.plan import Line, Maps, Plan, Tables, Variant
from engine.render.tone_maps import in_order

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


def _balance(settings: Settings, sketch: Sketch, encoding: Encoding | None, shift: float) -> list[float]:
    """`shift` is the lowest along the path. It brings into view what would be too bright to show."""
    grey = np.array(white_balance(settings))
    if encoding and encoding.scene_linear:
        return balance_table(np.sqrt(grey), _clipping_light(sketch, encoding) ** 0.5, np.inf)
    darkened_white = relight(NUMPY, [1.0] * 3, 1.0, min(shift, 0.0), [1.0] * 3, False)[0]
    return balance_table(grey ** (1 / 2.2), 1.0, 1 / darkened_white)


class Planner:
    """For one photo in one style."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._table = ColourTable(lambda: self.look)

    @cached_property
    def look(self) -> Look:
        """Decided on the meter's reading and then held. Decided anew, it would undo each slider."""
        analysis, sketch, metered = self.analysis, self.analysis.sketch, self._metered
        variant, tables, maps = self.plan(replace(metered, dehaze=0.0))
        maps = Maps.of(stretched(maps, SMALL, SMALL))
        working = lerp(sketch.working, sketch.lampless, analysis.darkness)  # or a lamp would change the look
        lit = np.stack(light(NUMPY, variant, tables, maps, working.swapaxes(0, 1))[0], 1)
        small = correct_colours(lit, moved(metered)).clip(0, 1)
        seen = small, analysis.darkness, guide_for(to_grid(sketch.working), sketch.pivot)
        return analysis.device.run(
            lambda on: decide_look(
                on.models.style(analysis.version, analysis.style), *seen, analysis.style not in STYLES
            )
        )

    def plan(
        self,
        edit: Edit,
        space: OutputSpace | None = None,
        bits: int = 16,
        fusion: np.ndarray | None = None,
        t: float | None = None,
    ) -> Plan:
        """`edit` has its autos filled in. A part that it leaves at zero runs no network.

        `fusion` holds one-photo fusion's maps. `t` replaces the edit's, and may lie past the slider's ends.
        """
        analysis, encoding, settings = self.analysis, self.analysis.encoding, moved(edit)
        t = (edit.t or 0.0) if t is None else t
        scene_linear, tones = analysis.sketch.scene_linear, fusion
        if has_local_light(settings):
            local = local_light(analysis.surroundings, settings, scene_linear)
            tones = in_order(local if fusion is None else local + fusion, scene_linear)
        illumination = velocity = red = green = blue = _NO_LINE
        travel, cast = (0.0, 0.0), NO_CAST
        has_fields = tones is not None or bool(edit.vignette)
        if lit := bool(t) or has_fields:
            path = analysis.path
            [illumination], [velocity] = _lines(*path.illumination), _lines(*path.velocity)
            travel, cast = self._travel(t, edit.amount), path.cast if t > 0 else NO_CAST
            if has_fields:  # they add light at t = 0 too, where a cast must not set in at once
                cast = cast * min(t / _CAST_ONSET, 1)
        if edit.amount:
            lifts = (edit.amount * part for part in self.look.lifts[-1])
            if edit.mono:  # they follow the table, and must not tint its greys
                lifts = (lerp(part, part.mean(1, keepdims=True), edit.mono) for part in lifts)
            red, green, blue = _lines(*lifts)
        (changes, kept), bends = self._table.changes(edit), steps_of(edit, "tones")
        curved = bool(bends) or kept < 1
        curve, matrix = encoding.decoding if encoding else (None, _UNUSED)
        grade = grade_of(edit)
        tables = Tables(
            curve=_UNUSED if curve is None else curve,
            matrix=matrix,
            strengths=strengths_of(edit, scene_linear),
            balance=_balance(
                settings, analysis.sketch, encoding, travel[1] + (0 if tones is None else tones.min())
            ),
            pivot=analysis.sketch.pivot,
            travel=travel,
            cast=cast,
            film=FILM,
            changes=changes,
            gamut_kept=kept,
            fine_curves=fine_curves(bends, bits) if curved else _UNUSED,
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
            toned=tones is not None,
            curved=curved,
            graded=grade is not None,
            straight=curve is None,
            lit=lit,
            mended=lit
            and bool(analysis.path.cast.any()),  # at every t, so that the slider keeps to one kernel
        )
        maps = Maps(illumination, velocity, red, green, blue, () if tones is None else list(tones))
        return Plan(variant, Tables(*map(_flat, tables)), maps.stacked())

    @cached_property
    def _metered(self) -> Edit:
        return Edit(amount=0.0, denoise=0.0, **self.analysis.reading.settings)

    def _travel(self, t: float, amount: float) -> tuple[float, float]:
        """The look and the meter's dehaze would stretch the units of t, which are measured through them."""
        path = self.analysis.path
        if not amount or 0 <= t <= 1:
            return path.travel(t)
        if amount >= 1:
            return path.travel(t, self._styled_shifts)
        return path.travel(t, lambda at: lerp(path.shifts(at), self._styled_shifts(at), amount))

    @cached_property
    def _styled_shifts(self) -> Shifts:
        settings, changes = moved(self._metered), self.look.changes
        return self.analysis.path.measure_out(
            lambda lit: look_up(correct_colours(lit[..., ::2, ::2].clip(0, 1), settings), changes)
        )
