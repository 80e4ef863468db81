"""One-photo fusion: a small synthetic bracket is fused, and the result is carried to any size as maps."""

import math
from functools import cached_property

import numpy as np

from engine.adjust.edit import Edit
from engine.core.arrays import pooled, stretched
from engine.core.guided import blur
from engine.core.ops import NUMPY
from engine.develop.planning import Planner
from engine.models.fmmef.fuser import Fuser
from engine.models.sketch import SKETCH_SIZE
from engine.models.small_copies import GRID, brightest, luma
from engine.render.pixel import shade
from engine.render.tone_maps import TONE_COUNT, WHITE_SHARE, in_order, tone_shares

SIDE = 3 * GRID  # FMMEF's windows are counted in pixels, so its size is fixed
SHIFTS = (-1.6, -0.8, 0.0, 0.7, 1.4)  # of the frames along the path; 0.4 is about a stop
SCALES = 2  # with all four, FMMEF keeps the whole step from shadow to sky, and opens neither
T_STEP = 0.5
SIGMA = 6.0  # cells that a fit reaches over
EVERYWHERE = 0.06  # the whole photo's weight in each fit, without which a smooth sky could run backwards
DEEPEST = -0.35  # of shifts; more would grey the middle tones
STIFFNESS = 0.01  # a tone that is absent from a place follows its neighbours


class OnePhotoFusion:
    def __init__(self, planner: Planner) -> None:
        self._planner, self._analysis = planner, planner.analysis
        self._known: dict[tuple[float, float], np.ndarray] = {}

    def maps(self, edit: Edit) -> np.ndarray:
        """(TONE_COUNT, GRID, GRID). Worked out at a few settings and blended, so that sliders stay quick."""
        total = np.zeros((TONE_COUNT, GRID, GRID), np.float32)
        for t, t_share in _neighbours(edit.t or 0.0, T_STEP):
            for amount, share in _neighbours(min(edit.amount, 1.0), 1.0):
                # The manual settings are left out, or the fusion would undo them.
                knot, key = Edit(t=t, amount=amount, denoise=0.0), (t, amount)
                if key not in self._known:
                    self._known[key] = self._evened(self._tamed(self._fit(self._wanted_shift(knot))))
                total += t_share * share * self._known[key]
        return edit.fusion * total

    @cached_property
    def _working(self) -> np.ndarray:
        return pooled(self._analysis.sketch.detailed, SKETCH_SIZE // SIDE)

    def _frames(self, edit: Edit) -> np.ndarray:
        """The bracket's luma, (K, 1, SIDE, SIDE)."""
        plan = self._planner.plan(edit, fusion=np.zeros((TONE_COUNT, GRID, GRID)))
        tables = plan.tables
        shifts = tables.travel[1] + np.array(SHIFTS, np.float32)[:, None, None]
        colour = shade(
            NUMPY,
            plan.variant._replace(toned=False, profiled=False),
            tables._replace(travel=(tables.travel[0], shifts)),
            stretched(plan.maps, SIDE, SIDE),
            self._working.swapaxes(0, 1),
            None,
        )
        return luma(np.stack(colour, 1).clip(0, 1))

    def _wanted_shift(self, edit: Edit) -> np.ndarray:
        """Where along the bracket each pixel is as bright as the fusion has it."""
        frames = self._frames(edit)
        # The faintest detail is what opens a smooth shadow. The blotches that it leaves are evened later.
        fused = Fuser(ignores_noise=False).fuse(list(frames[:, 0, ..., None]), SCALES)[..., 0]
        passed = ((fused - frames[:-1]) / np.diff(frames, axis=0).clip(1e-4)).clip(0, 1)
        return SHIFTS[0] + np.tensordot(np.diff(SHIFTS).astype(np.float32), passed, 1)

    @cached_property
    def _shares(self) -> np.ndarray:
        sketch = self._analysis.sketch
        tones = brightest(self._working).clip(0)
        return np.concatenate(tone_shares(NUMPY, tones, sketch.pivot, sketch.scene_linear), 1)[0]

    @cached_property
    def _solver(self) -> np.ndarray:
        """Of each cell's least-squares fit, (GRID, GRID, TONE_COUNT, TONE_COUNT)."""
        overlaps = _nearby(self._shares[:, None] * self._shares).transpose(2, 3, 0, 1)
        steps = np.diff(np.eye(TONE_COUNT), axis=0)
        return np.linalg.inv(overlaps + STIFFNESS * steps.T @ steps)

    def _fit(self, shift: np.ndarray) -> np.ndarray:
        """Each tone is fitted to pixels of that tone alone, so a dark subject casts no halo on a sky."""
        return np.einsum("yxij,jyx->iyx", self._solver, _nearby(self._shares * shift))

    def _tamed(self, maps: np.ndarray) -> np.ndarray:
        # Beside a sky FMMEF deepens the darkest tones, to keep the edge's contrast. That would hide them.
        maps[1] = maps[1].clip(0)
        maps[0] = np.maximum(maps[0], maps[1])
        # Darkened white is only grey, so the tone below it is darkened in its place, and the two part.
        maps[-2] = np.minimum(maps[-2], maps[-1])
        maps = maps.clip(DEEPEST)
        maps[-1] = maps[-1].clip(max=0) * (1 if self._analysis.sketch.scene_linear else WHITE_SHARE)
        return in_order(maps, self._analysis.sketch.scene_linear)

    def _evened(self, maps: np.ndarray) -> np.ndarray:
        """FMMEF's weights change near an edge, and a fit carries that far into the sky beside it."""
        evened = self._analysis.flat_areas.evened(maps, pooled(self._shares, SIDE // GRID))
        return in_order(evened, self._analysis.sketch.scene_linear)


def _nearby(planes: np.ndarray) -> np.ndarray:
    return blur(pooled(planes, SIDE // GRID), SIGMA) + EVERYWHERE * planes.mean((-2, -1), keepdims=True)


def _neighbours(value: float, step: float) -> list[tuple[float, float]]:
    """The multiples of `step` beside a value, each with its share."""
    below = math.floor(value / step)
    beyond = value / step - below
    return [(knot * step, share) for knot, share in ((below, 1 - beyond), (below + 1, beyond)) if share]
