"""Finding the habit that explains the pairs, by Levenberg-Marquardt.

Sliders can stand in for each other and for the grade, and plain descent stalls in the valleys that leaves.
"""

from functools import cached_property

import torch
from torch import Tensor

from engine.learning.descent import TO_LAB, Tick, unclipped
from engine.learning.grade import TERMS, apply_grade, bake, basis, stiffness
from engine.learning.habit import SLIDERS, Habit, adjust, follow
from engine.learning.metering import meter
from engine.learning.rules import find_rule

ROUNDS, STEPS = 5, 5
STIFFENING = 10  # of the grade at first, or it would bend to each photo before the sliders had moved
_PIXELS, _LEAST_PIXELS = 8192, 128  # of all the pairs together, and of each
_NUDGE = 0.01
_INDEPENDENT = 40  # a photo's pixels err together, so they count as about this many observations
_FIRST_WHIM, _LEAST_WHIM = 0.3, 0.02  # how far a slider strays from its rule
_DAMPING = 5e-4


def fit_habit(smalls: Tensor, before: Tensor, after: Tensor, tick: Tick) -> Habit:
    """From each pair's small copy and its matching colours, (pairs, 3, N), in no order.

    Each round fits every photo's sliders, drawn toward the rules so far, and then finds the rules again.
    """
    count = max(_PIXELS // len(smalls), _LEAST_PIXELS)
    before, after, readings = before[..., :count], after[..., :count], meter(smalls.numpy())
    expected = torch.zeros(len(smalls), len(SLIDERS))
    whims = torch.full((len(SLIDERS),), _FIRST_WHIM)
    fit = _Fit(before, after, expected, bake(torch.zeros(TERMS, 3)), STIFFENING)
    for done in range(ROUNDS):
        stiff, damping = STIFFENING ** (1 - done / (ROUNDS - 1)), _DAMPING
        fit = _Fit(before, after, fit.settings, fit.grade, stiff)
        for step in range(STEPS):
            tick((done * STEPS + step) / (ROUNDS * STEPS))
            pull = fit.noise.square() / (_INDEPENDENT * whims.square())
            tried = _Fit(before, after, fit.step(expected, pull, damping), fit.grade, stiff)
            old, new = (one.cost(expected, pull, fit.level) for one in (fit, tried))
            fit, damping = (tried, damping / 3) if new < old else (fit, damping * 10)
        columns = zip(SLIDERS.values(), fit.settings.numpy().T, strict=True)
        rules = [find_rule(readings[kind], column) for kind, column in columns]
        expected = follow(rules, readings)
        whims = (fit.settings - expected).square().mean(0).sqrt() + _LEAST_WHIM
    return Habit(rules, fit.grade)


class _Fit:
    """The best grade for these sliders. Squares are weighted by the last grade's misses, to act as distances."""

    def __init__(self, before: Tensor, after: Tensor, settings: Tensor, last: Tensor, stiff: float) -> None:
        self.settings, self._before, self._after = settings, before, after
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

    def cost(self, expected: Tensor, pull: Tensor, level: Tensor) -> float:
        """`level` is the distance at which a square and a distance count alike."""
        straying = (pull * (self.settings - expected).square()).sum(1).mean()
        return float(self._left.square().sum(1).sqrt().mean() + (straying + self._bending) / (2 * level))

    def step(self, expected: Tensor, pull: Tensor, damping: float) -> Tensor:
        """Better sliders."""
        curvature, slope = self._local_model
        pull = pull.expand_as(expected)
        curvature = curvature + (pull.flatten() + damping).diag()
        slope = slope - pull * (self.settings - expected)
        change = torch.linalg.solve(curvature, slope.flatten().double()).view_as(expected).float()
        return self.settings + change / (change.abs().amax(1, keepdim=True) / 0.4).clamp_min(1)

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
