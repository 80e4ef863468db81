"""Finding the habit that explains the pairs, by Levenberg-Marquardt.

Sliders can stand in for each other and for the grade, and plain descent stalls in the valleys that leaves.
"""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from engine.tools.learning.descent import TO_LAB, Tick, unclipped
from engine.tools.learning.grade import TERMS, apply_grade, bake, basis, stiffness
from engine.tools.learning.habit import SLIDERS, Habit, adjust, follow
from engine.tools.learning.metering import meter
from engine.tools.learning.rules import Rule, find_rule

# With every slider free from the start, an unusual photo settles on the wrong ones and bends the grade.
_OPENINGS = (
    ("exposure",),
    ("gamma",),
    ("luma's gamma",),
    ("black", "exposure"),
    ("black", "exposure", "gamma", "warmth", "tint", "black's warmth", "black's tint"),
)
_COST_OF_A_SLIDER = 1.1
_ROUNDS, _STEPS = 4, 6
_STIFFENING = 10  # of the grade at first, or it would fit each photo before the sliders had moved
_PIXELS, _LEAST_PIXELS = 8192, 128  # of all the pairs together, and of each
_NUDGE, _LONGEST_STEP = 0.01, 0.4
_INDEPENDENT = 40  # a photo's pixels err together, so they count as about this many observations
_FREE, _HELD, _LEAST_SPREAD = 0.5, 1e-4, 0.015
_DAMPING = 5e-4


def fit_habit(smalls: Tensor, before: Tensor, after: Tensor, tick: Tick) -> Habit:
    """From each pair's small copy and its matching colours, (pairs, 3, N), in no order.

    Each round fits every photo's sliders, drawn toward the rules so far, and then finds the rules again.
    """
    count = max(_PIXELS // len(smalls), _LEAST_PIXELS)
    before, after, readings = before[..., :count], after[..., :count], meter(smalls.numpy())
    still = torch.zeros(len(smalls), len(SLIDERS))
    first = _Fit(before, after, still, bake(torch.zeros(TERMS, 3)), _STIFFENING)
    stages = iter(range(len(_OPENINGS) + _ROUNDS))

    def settled(start: Tensor, grade: Tensor, expected: Tensor, spreads: Tensor, stiff: float) -> _Fit:
        tick(next(stages) / (len(_OPENINGS) + _ROUNDS))
        return _settle(_Fit(before, after, start, grade, stiff), expected, spreads)

    openings = []
    for free in _OPENINGS:
        spreads = torch.tensor([_FREE if name in free else _HELD for name in SLIDERS])
        fit = settled(still, first.grade, still, spreads, _STIFFENING)
        openings.append((fit.distance * _COST_OF_A_SLIDER ** len(free), fit))
    fit = min(openings, key=lambda opening: opening[0])[1]
    rules = _rules_of(fit, readings)
    for left in reversed(range(_ROUNDS)):
        expected = follow(rules, readings)
        spreads = (fit.settings - expected).square().mean(0).sqrt() + _LEAST_SPREAD * (1 + left)
        # At first each photo starts again from the rules, which frees one that the grade had bent to.
        start = expected if left >= _ROUNDS / 2 else fit.settings
        fit = settled(start, fit.grade, expected, spreads, _STIFFENING ** (left / _ROUNDS))
        rules = _rules_of(fit, readings)
    return Habit(rules, fit.grade)


def _rules_of(fit: "_Fit", readings: dict[str, np.ndarray]) -> list[Rule]:
    columns = zip(SLIDERS.values(), fit.settings.numpy().T, strict=True)
    return [find_rule(readings[kind], column) for kind, column in columns]


def _settle(fit: "_Fit", expected: Tensor, spreads: Tensor) -> "_Fit":
    """`spreads` is how far each slider tends to stray from what is expected of it."""
    damping = _DAMPING
    for _ in range(_STEPS):
        pull = fit.noise.square() / (_INDEPENDENT * spreads.square())
        tried = fit.stepped(expected, pull, damping)
        old, new = (one.cost(expected, pull, fit.level) for one in (fit, tried))
        fit, damping = (tried, damping / 3) if new < old else (fit, damping * 10)
    return fit


class _Fit:
    """The best grade for these sliders. The last grade's misses weight the squares, to make distances."""

    def __init__(self, before: Tensor, after: Tensor, settings: Tensor, last: Tensor, stiff: float) -> None:
        self.settings, self._before, self._after, self._stiff = settings, before, after, stiff
        self._adjusted = adjust(before, settings)
        graded = apply_grade(self._adjusted, last)
        distance = self._misses(graded).square().sum(1).sqrt()
        self.noise = distance.median() + 0.005
        weights = 1 / distance.clamp_min(self.noise)
        self.level, self._weights = 1 / weights.mean(), weights / weights.sum()

        self._terms, shares = basis(self._adjusted.transpose(1, 2).flatten(0, 1))
        self._shares = shares * self._weights.view(-1, 1)
        places = (self._terms[:, :, None] * TERMS + self._terms[:, None]).flatten()
        products = (self._weights.view(-1, 1) * shares.double())[:, :, None] * shares[:, None]
        normal = places.bincount(products.flatten(), TERMS**2).view(TERMS, TERMS)
        self._root = torch.linalg.cholesky(normal + stiff * stiffness())
        changes = self._by_term(unclipped(after, graded) - self._adjusted).sum(0)
        numbers = torch.cholesky_solve(changes, self._root)
        self.grade = bake(numbers)
        seen = numbers @ TO_LAB.T.double()
        self._bending = stiff * (seen * (stiffness() @ seen)).sum()

    @property
    def distance(self) -> float:
        return float(self._left.square().sum(1).sqrt().mean())

    def cost(self, expected: Tensor, pull: Tensor, level: Tensor) -> float:
        """`level` is the distance at which a square and a distance count alike."""
        straying = (pull * (self.settings - expected).square()).sum(1).mean()
        return float(self.distance + (straying + self._bending) / (2 * level))

    def stepped(self, expected: Tensor, pull: Tensor, damping: float) -> "_Fit":
        curvature, slope = self._local_model
        pull = pull.expand_as(expected)
        curvature = curvature + (pull.flatten() + damping).diag()
        slope = slope - pull * (self.settings - expected)
        change = torch.linalg.solve(curvature, slope.flatten().double()).view_as(expected).float()
        change /= (change.abs().amax(1, keepdim=True) / _LONGEST_STEP).clamp_min(1)
        return _Fit(self._before, self._after, self.settings + change, self.grade, self._stiff)

    @cached_property
    def _left(self) -> Tensor:
        return self._misses(apply_grade(self._adjusted, self.grade))

    @cached_property
    def _local_model(self) -> tuple[Tensor, Tensor]:
        """Of the cost in all the sliders. A Schur complement allows for how the grade will follow them."""
        pairs, sliders = self.settings.shape

        def graded(nudge: Tensor) -> Tensor:
            return TO_LAB @ apply_grade(adjust(self._before, self.settings + nudge), self.grade)

        nudges = _NUDGE * torch.eye(sliders)
        slopes = torch.stack([graded(nudge) - graded(-nudge) for nudge in nudges], 1) / (2 * _NUDGE)
        weighted = (slopes * self._weights[:, None, None]).flatten(2)  # (pairs, sliders, 3 N)
        own = torch.block_diag(*(weighted.double() @ slopes.flatten(2).mT.double()))
        shared = self._by_term(slopes.flatten(1, 2)).view(pairs, TERMS, sliders, 3).permute(1, 3, 0, 2)
        shared = torch.linalg.solve_triangular(self._root, shared.flatten(1), upper=False)
        shared = shared.reshape(3 * TERMS, -1)
        return pairs * (own - shared.T @ shared), pairs * (weighted @ self._left.flatten(1)[..., None])[
            ..., 0
        ]

    def _misses(self, graded: Tensor) -> Tensor:
        return TO_LAB @ (unclipped(self._after, graded) - graded)

    def _by_term(self, values: Tensor) -> Tensor:
        """Each pair's weighted sums of (pairs, C, N) over the grade's terms: (pairs, TERMS, C)."""
        pairs, _, count = values.shape
        terms, shares = self._terms.view(pairs, count, -1), self._shares.view(pairs, count, -1)
        spread = (torch.zeros(count, TERMS).scatter_(1, *one) for one in zip(terms, shares, strict=True))
        return torch.stack([(own @ dense).T for own, dense in zip(values, spread, strict=True)]).double()
