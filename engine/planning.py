"""From an analysis and an edit to the tables that a render takes."""

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from engine.analysis import Analysis
from engine.edit import Edit
from engine.flowlut.priors import lattice
from engine.luts.grading import grade_of
from engine.photo import Encoding, OutputSpace
from engine.render.light import NO_CAST
from engine.render.look import LUT_SIZE
from engine.render.manual import adjust_colours, white_balance
from engine.render.plan import MAP_COUNT, Plan, Tables, Variant
from engine.sketch import FILM
from engine.thumbnails import GRID

_IDENTITY = lattice(LUT_SIZE)
_UNUSED = 0.0
_CAST_ONSET = 0.25


def _flat(values: Tensor | ArrayLike) -> np.ndarray:
    return np.ascontiguousarray(
        values.cpu().numpy() if isinstance(values, Tensor) else values, np.float32
    ).ravel()


def make_plan(
    analysis: Analysis,
    encoding: Encoding | None,
    edit: Edit,
    space: OutputSpace | None,
    bits: int,
    fusion: Tensor | None = None,
    t: float | None = None,
) -> Plan:
    """`edit` has its autos filled in. A part that it leaves at zero runs no network.

    `fusion` holds one-photo fusion's maps. `t` replaces the edit's, and may lie past the slider's ends.
    """
    t = (edit.t or 0.0) if t is None else t
    scene_linear = analysis.sketch.scene_linear
    maps = torch.zeros(MAP_COUNT, GRID, GRID)
    travel, cast, table = (0.0, 0.0), torch.tensor(NO_CAST), _IDENTITY
    if t or fusion is not None:
        path = analysis.path
        maps[:4] = torch.cat([*path.illumination, *path.velocity], 1)[0]
        travel, cast = analysis.travel(t, edit), path.cast_at(t)
        if fusion is not None:  # it adds light at t = 0 too, where a cast must not set in at once
            cast = cast.new_tensor(NO_CAST).lerp(cast, min(t / _CAST_ONSET, 1))
    if edit.amount:
        look = analysis.look(edit.style)
        maps[4:] = edit.amount * torch.cat(look.lifts[-1], 1)[0]
        table = table + edit.amount * look.changes[0].permute(1, 2, 3, 0).cpu()
    grade = grade_of(edit)
    tables = Tables(
        curve=encoding.curve if encoding else _UNUSED,
        matrix=encoding.matrix if encoding else _UNUSED,
        denoise=edit.denoise,
        # What white balance does to a grey, in working colour.
        balance=white_balance(edit).sum(1).clip(1e-3) ** (1 / (2 if scene_linear else 2.2)),
        pivot=analysis.sketch.pivot,
        travel=travel,
        cast=cast,
        film=FILM,
        changes=adjust_colours(table, edit) - _IDENTITY,
        grade=_UNUSED if grade is None else grade,
        grade_size=_UNUSED if grade is None else len(grade),
        output_matrix=space.matrix if space else _UNUSED,
        output_gamma=space.gamma if space and space.gamma else _UNUSED,
    )
    plain_gamma, fused = bool(space and space.gamma), fusion is not None
    variant = Variant(
        encoding is not None, scene_linear, space is not None, plain_gamma, bits, fused, grade is not None
    )
    maps = maps if fusion is None else torch.cat([maps, fusion])
    return Plan(variant, Tables(*map(_flat, tables)), maps.numpy())
