"""Finding the retouch model that explains the pairs, by Levenberg-Marquardt.

Sliders can stand in for each other and for the LUT, and plain descent stalls in the valleys that leaves.
"""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from engine.tools.learning.report import OnProgress
from engine.tools.learning.retouch_model import SLIDERS, RetouchModel, apply_sliders, predict_sliders
from engine.tools.learning.rules import Rule, find_rule
from engine.tools.learning.shared_lut import TERMS, apply_lut, basis, stiffness, table_of
from engine.tools.learning.statistics import measure

# How Lab moves with sRGB at mid grey, with CIEDE2000's stretch of a, over 100.
TO_LAB = torch.tensor([[0.21, 0.62, 0.07], [1.3, -1.95, 0.65], [0.35, 1.05, -1.4]])

# With every slider free from the start, an unusual photo settles on the wrong ones and bends the LUT.
_FIRST_SLIDERS = (
    ("exposure",),
    ("gamma",),
    ("luma's gamma",),
    ("black", "exposure"),
    ("black", "exposure", "gamma", "warmth", "tint", "black's warmth", "black's tint"),
)
_COST_OF_A_SLIDER = 1.1
_ROUNDS, _STEPS = 4, 6
_STIFFENING = 10  # of the LUT at first, or it would fit each photo before the sliders had moved
_PIXELS, _LEAST_PIXELS = 8192, 128  # of all the pairs together, and of each
_NUDGE, _LONGEST_STEP = 0.01, 0.4
_INDEPENDENT = 40  # a photo's pixels err together, so they count as about this many observations
_FREE, _HELD, _LEAST_DEVIATION = 0.5, 1e-4, 0.015
_DAMPING = 5e-4


def lab_error(colours: Tensor, wanted: Tensor) -> Tensor:
    """What is left to go in Lab, over 100. All are (B, 3, N)."""
    return TO_LAB @ (_unclipped(wanted, colours.detach()) - colours)


def _unclipped(wanted: Tensor, colours: Tensor) -> Tensor:
    """`wanted`, such that going past a value that was clipped costs nothing."""
    past = ((wanted > 0.995) & (colours > wanted)) | ((wanted < 0.005) & (colours < wanted))
    return torch.where(past, colours, wanted)


def fit_retouch_model(smalls: Tensor, before: Tensor, after: Tensor, progress: OnProgress) -> RetouchModel:
    """From each pair's small copy and its matching colours, (pairs, 3, N), in no order.

    Each round fits every photo's sliders, drawn toward the rules so far, and then finds the rules again.
    """
    count = max(_PIXELS // len(smalls), _LEAST_PIXELS)
    before, after, statistics = before[..., :count], after[..., :count], measure(smalls.numpy())
    zero, stages = torch.zeros(len(smalls), len(SLIDERS)), len(_FIRST_SLIDERS) + _ROUNDS
    lut = _Fit(before, after, zero, table_of(torch.zeros(TERMS, 3)), _STIFFENING).lut
    unmoved = _Fit(before, after, zero, lut, _STIFFENING)
    candidates = []
    for done, free in enumerate(_FIRST_SLIDERS):
        progress(done / stages)
        fit = _optimised(unmoved, zero, torch.tensor([_FREE if name in free else _HELD for name in SLIDERS]))
        candidates.append((fit.distance * _COST_OF_A_SLIDER ** len(free), fit))
    fit = min(candidates, key=lambda candidate: candidate[0])[1]
    for left in reversed(range(_ROUNDS)):
        progress(1 - (left + 1) / stages)
        expected = predict_sliders(_rules_of(fit, statistics), statistics)
        deviations = (fit.settings - expected).square().mean(0).sqrt() + _LEAST_DEVIATION * (1 + left)
        # At first each photo starts again from the rules, which frees one that the LUT had bent to.
        start = expected if left >= _ROUNDS / 2 else fit.settings
        fit = _Fit(before, after, start, fit.lut, _STIFFENING ** (left / _ROUNDS))
        fit = _optimised(fit, expected, deviations)
    return RetouchModel(_rules_of(fit, statistics), fit.lut)


def _rules_of(fit: "_Fit", statistics: dict[str, np.ndarray]) -> list[Rule]:
    columns = zip(SLIDERS.values(), fit.settings.numpy().T, strict=True)
    return [find_rule(statistics[kind], column) for kind, column in columns]


def _optimised(fit: "_Fit", expected: Tensor, deviations: Tensor) -> "_Fit":
    """`deviations` is how far each slider tends to stray from what is expected of it."""
    damping = _DAMPING
    for _ in range(_STEPS):
        prior_weight = fit.noise.square() / (_INDEPENDENT * deviations.square())
        tried = fit.stepped(expected, prior_weight, damping)
        old, new = (one.cost(expected, prior_weight, fit.level) for one in (fit, tried))
        fit, damping = (tried, damping / 3) if new < old else (fit, damping * 10)
    return fit


class _Fit:
    """The best LUT for these sliders. The last LUT's errors weight the squares, to make distances."""

    def __init__(self, before: Tensor, after: Tensor, settings: Tensor, last: Tensor, stiff: float) -> None:
        self.settings, self._before, self._after, self._stiff = settings, before, after, stiff
        self._adjusted = apply_sliders(before, settings)
        graded = apply_lut(self._adjusted, last)
        distance = lab_error(graded, after).square().sum(1).sqrt()
        self.noise = distance.median() + 0.005
        weights = 1 / distance.clamp_min(self.noise)
        self.level, self._weights = 1 / weights.mean(), weights / weights.sum()

        self._terms, shares = basis(self._adjusted.transpose(1, 2).flatten(0, 1))
        self._shares = shares * self._weights.view(-1, 1)
        places = (self._terms[:, :, None] * TERMS + self._terms[:, None]).flatten()
        products = (self._weights.view(-1, 1) * shares.double())[:, :, None] * shares[:, None]
        normal = places.bincount(products.flatten(), TERMS**2).view(TERMS, TERMS)
        self._cholesky = torch.linalg.cholesky(normal + stiff * stiffness())
        changes = self._by_term(_unclipped(after, graded) - self._adjusted).sum(0)
        coefficients = torch.cholesky_solve(changes, self._cholesky)
        self.lut = table_of(coefficients)
        seen = coefficients @ TO_LAB.T.double()
        self._bending = stiff * (seen * (stiffness() @ seen)).sum()

    @property
    def distance(self) -> float:
        return float(self._error.square().sum(1).sqrt().mean())

    def cost(self, expected: Tensor, prior_weight: Tensor, level: Tensor) -> float:
        """`level` is the distance at which a square and a distance count alike."""
        straying = (prior_weight * (self.settings - expected).square()).sum(1).mean()
        return float(self.distance + (straying + self._bending) / (2 * level))

    def stepped(self, expected: Tensor, prior_weight: Tensor, damping: float) -> "_Fit":
        curvature, slope = self._local_model
        prior_weight = prior_weight.expand_as(expected)
        curvature = curvature + (prior_weight.flatten() + damping).diag()
        slope = slope - prior_weight * (self.settings - expected)
        change = torch.linalg.solve(curvature, slope.flatten().double()).view_as(expected).float()
        change /= (change.abs().amax(1, keepdim=True) / _LONGEST_STEP).clamp_min(1)
        return _Fit(self._before, self._after, self.settings + change, self.lut, self._stiff)

    @cached_property
    def _error(self) -> Tensor:
        return lab_error(apply_lut(self._adjusted, self.lut), self._after)

    @cached_property
    def _local_model(self) -> tuple[Tensor, Tensor]:
        """Of the cost in all the sliders. A Schur complement allows for how the LUT will follow them."""
        pairs, sliders = self.settings.shape

        def graded(nudge: Tensor) -> Tensor:
            return TO_LAB @ apply_lut(apply_sliders(self._before, self.settings + nudge), self.lut)

        nudges = _NUDGE * torch.eye(sliders)
        slopes = torch.stack([graded(nudge) - graded(-nudge) for nudge in nudges], 1) / (2 * _NUDGE)
        weighted = (slopes * self._weights[:, None, None]).flatten(2)  # (pairs, sliders, 3 N)
        own = torch.block_diag(*(weighted.double() @ slopes.flatten(2).mT.double()))
        shared = self._by_term(slopes.flatten(1, 2)).view(pairs, TERMS, sliders, 3).permute(1, 3, 0, 2)
        shared = torch.linalg.solve_triangular(self._cholesky, shared.flatten(1), upper=False)
        shared = shared.reshape(3 * TERMS, -1)
        slope = (weighted @ self._error.flatten(1)[..., None])[..., 0]
        return pairs * (own - shared.T @ shared), pairs * slope

    def _by_term(self, values: Tensor) -> Tensor:
        """Each pair's weighted sums of (pairs, C, N) over the LUT's terms: (pairs, TERMS, C)."""
        pairs, _, count = values.shape
        terms, shares = self._terms.view(pairs, count, -1), self._shares.view(pairs, count, -1)
        matrices = (torch.zeros(count, TERMS).scatter_(1, *one) for one in zip(terms, shares, strict=True))
        return torch.stack([(own @ dense).T for own, dense in zip(values, matrices, strict=True)]).double()
