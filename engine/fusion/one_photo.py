"""One-photo fusion: a small synthetic bracket is fused, and the result is carried to any size as maps."""

import math
from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor

from engine.analysis import Analysis
from engine.edit import Edit
from engine.fusion.fmmef import fmmef, roll_off
from engine.guided import blur
from engine.planning import make_plan
from engine.render.fusion import TONE_COUNT, tone_shares
from engine.render.ops import TORCH
from engine.render.pixel import shade
from engine.render.plan import Tables
from engine.thumbnails import GRID, brightest, luma

SIDE = 3 * GRID  # FMMEF's windows are counted in pixels, so its size is fixed
SHIFTS = (-1.6, -0.8, 0.0, 0.7, 1.4)  # of the frames along the path; 0.4 is about a stop
SCALES = 2  # with all four, FMMEF keeps the whole step from shadow to sky, and opens neither
T_STEP = 0.5
SIGMA = 6.0  # cells that a fit reaches over
EVERYWHERE = 0.06  # the whole photo's weight in each fit, without which a smooth sky could run backwards
DEEPEST = -0.35  # of shifts; more would grey the middle tones
STIFFNESS = 0.01  # a tone that is absent from a place follows its neighbours
STEEPEST_FALL = 0.35  # from one tone's shift to the next; more would flatten the tones between
RAW_FALL = 0.2  # less, because a RAW's shift has no shoulder to soften it
WHITE_SHARE = 0.2


class OnePhotoFusion:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._known: dict[Edit, Tensor] = {}

    def maps(self, edit: Edit) -> Tensor:
        """(TONE_COUNT, GRID, GRID). Worked out at a few settings and blended, so that sliders stay quick."""
        total = torch.zeros(TONE_COUNT, GRID, GRID)
        for t, t_share in _neighbours(edit.t or 0.0, T_STEP):
            for amount, share in _neighbours(min(edit.amount, 1.0), 1.0):
                # The manual settings are left out, or the fusion would undo them.
                knot = Edit(t=t, amount=amount, denoise=0.0, style=edit.style)
                if knot not in self._known:
                    self._known[knot] = self._tamed(self._fit(self._wanted_shift(knot))).cpu()
                total += t_share * share * self._known[knot]
        return edit.fusion * total

    @cached_property
    def _working(self) -> Tensor:
        return F.adaptive_avg_pool2d(self._analysis.sketch.detailed, SIDE)

    def _frames(self, edit: Edit) -> Tensor:
        """The bracket's luma, (K, 1, SIDE, SIDE)."""
        device = self._working.device
        plan = make_plan(self._analysis, None, edit, None, 16, torch.zeros(TONE_COUNT, GRID, GRID))
        tables = Tables(*(torch.from_numpy(table).to(device) for table in plan.tables))
        shifts = tables.travel[1] + torch.tensor(SHIFTS, device=device).view(-1, 1, 1)
        maps = F.interpolate(torch.from_numpy(plan.maps)[None].to(device), SIDE, mode="bilinear")[0]
        colour = shade(
            TORCH,
            plan.variant._replace(fused=False),
            tables._replace(travel=(tables.travel[0], shifts)),
            maps.unbind(),
            self._working.unbind(1),
            None,
        )
        return luma(torch.stack(list(colour), 1).clamp(0, 1))

    def _wanted_shift(self, edit: Edit) -> Tensor:
        """Where along the bracket each pixel is as bright as the fusion has it."""
        frames = self._frames(edit)
        fused = fmmef(frames.unbind(), roll_off, SCALES)
        passed = ((fused - frames[:-1]) / frames.diff(dim=0).clamp_min(1e-4)).clamp(0, 1)
        return SHIFTS[0] + (passed * frames.new_tensor(SHIFTS).diff().view(-1, 1, 1, 1)).sum(0)

    @cached_property
    def _shares(self) -> Tensor:
        sketch = self._analysis.sketch
        tones = brightest(self._working).clamp_min(0)
        return torch.cat(tone_shares(TORCH, tones, sketch.pivot, sketch.scene_linear), 1)[0]

    @cached_property
    def _solver(self) -> Tensor:
        """Of each cell's least-squares fit, (GRID, GRID, TONE_COUNT, TONE_COUNT)."""
        overlaps = _nearby(self._shares[:, None] * self._shares).permute(2, 3, 0, 1)
        steps = torch.eye(TONE_COUNT, device=overlaps.device).diff(dim=0)
        return torch.linalg.inv(overlaps + STIFFNESS * steps.T @ steps)

    def _fit(self, shift: Tensor) -> Tensor:
        """Each tone is fitted to pixels of that tone alone, so a dark subject casts no halo on a sky."""
        return torch.einsum("yxij,jyx->iyx", self._solver, _nearby(self._shares * shift))

    def _tamed(self, maps: Tensor) -> Tensor:
        # Beside a sky FMMEF deepens the darkest tones, to keep the edge's contrast. That would hide them.
        maps[1].clamp_min_(0)
        maps[0] = torch.maximum(maps[0], maps[1])
        # Darkened white is only grey, so the tone below it is darkened in its place, and the two part.
        maps[-2] = torch.minimum(maps[-2], maps[-1])
        maps.clamp_min_(DEEPEST)
        has_headroom = self._analysis.sketch.scene_linear
        maps[-1] = maps[-1].clamp_max(0) * (1 if has_headroom else WHITE_SHARE)
        for tone in reversed(range(TONE_COUNT - 1)):
            maps[tone].clamp_max_(maps[tone + 1] + (RAW_FALL if has_headroom else STEEPEST_FALL))
        return maps


def _nearby(planes: Tensor) -> Tensor:
    return blur(F.avg_pool2d(planes, SIDE // GRID), SIGMA) + EVERYWHERE * planes.mean((-2, -1), keepdim=True)


def _neighbours(value: float, step: float) -> list[tuple[float, float]]:
    """The multiples of `step` beside a value, each with its share."""
    below = math.floor(value / step)
    beyond = value / step - below
    return [(knot * step, share) for knot, share in ((below, 1 - beyond), (below + 1, beyond)) if share]
