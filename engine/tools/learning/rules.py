"""Predicting one slider from a photo's statistics, given only a handful of photos."""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np

MOST_TERMS = 3
_ODDS_OF_A_TERM = 5.0  # shared among the statistics; lower odds left real rules half explained
_SLACK = 0.25  # how far past the settings that it has seen a rule may go, as a share of their range
_AT_THE_END = 0.08  # of that range
_IGNORED = 1e-3
_STOP_COST = 1.1  # a rule that stops short must fit this much better


class Rule(NamedTuple):
    slopes: np.ndarray
    offset: float
    low: float
    high: float

    def __call__(self, statistics: np.ndarray) -> np.ndarray:
        return (statistics @ self.slopes + self.offset).clip(self.low, self.high)


def find_rule(statistics: np.ndarray, settings: np.ndarray) -> Rule:
    """`statistics` is (photos, count). People push a slider only so far, so a rule may stop at either end."""
    statistics, settings = statistics.astype(float), settings.astype(float)

    def cost(rule: Rule, stops: tuple[bool, ...]) -> float:
        return float(np.abs(rule(statistics) - settings).sum()) * _STOP_COST ** sum(stops)

    rules = [(_fit(statistics, settings, *stops), stops) for stops in product((False, True), repeat=2)]
    return min(rules, key=lambda found: cost(*found))[0]


def _fit(x: np.ndarray, y: np.ndarray, stops_low: bool, stops_high: bool) -> Rule:
    span = np.ptp(y)
    limits = y.min() - _SLACK * span * (not stops_low), y.max() + _SLACK * span * (not stops_high)
    stopped = (y < limits[0] + _AT_THE_END * span) | (y > limits[1] - _AT_THE_END * span)
    weights = np.where(stopped, _IGNORED, 1)
    # One term first, since a longer rule would spend a term on explaining an odd photo.
    for most in (1, 1, MOST_TERMS, MOST_TERMS):
        rule = Rule(*_average_of_short_rules(x, y, weights, most), *limits)
        misses = np.abs(rule(x) - y)
        usual = np.median(misses if stopped.all() else misses[~stopped])
        weights = 1 / (1 + (misses / (3 * usual + 0.01 * span + 1e-6)) ** 2)
        weights = np.where(np.isin(rule(x), limits) & stopped, _IGNORED, weights)
    return rule


def _average_of_short_rules(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, most: int
) -> tuple[np.ndarray, float]:
    """Every straight line in a few statistics, weighed by its evidence under Zellner's g-prior.

    So a strictly followed rule is found exactly, and settings that follow nothing give their mean.
    """
    photos, count = weights.sum() ** 2 / (weights**2).sum(), x.shape[1]
    x_mean, y_mean = np.average(x, 0, weights), np.average(y, 0, weights)
    scale = np.sqrt(weights / weights.mean())
    x, y = (x - x_mean) * scale[:, None], (y - y_mean) * scale
    x_size, y_size = np.linalg.norm(x, axis=0) + 0.01, np.linalg.norm(y) + 1e-9
    x, y = x / x_size, y / y_size
    gram, agreement = x.T @ x + 3e-3 * np.eye(count), x.T @ y
    strictness = np.array([[3.0], [30.0], [300.0], [3000.0]])  # g: how much is rule, and not chance
    lines, evidence = [np.zeros((1, count))], [np.zeros(1)]
    for terms in range(1, min(most, int(photos / 3), count) + 1):
        chosen = np.array(list(combinations(range(count), terms)))
        fitted = np.linalg.solve(gram[chosen[:, :, None], chosen[:, None]], agreement[chosen, None])[..., 0]
        left = 1 - (fitted * agreement[chosen]).sum(1).clip(0, 1)
        fits = ((photos - 1 - terms) * np.log1p(strictness) - (photos - 1) * np.log1p(strictness * left)) / 2
        overall = np.logaddexp.reduce(fits)
        shrinking = (np.exp(fits - overall) * strictness / (1 + strictness)).sum(0)
        lines.append(np.zeros((len(chosen), count)))
        np.put_along_axis(lines[-1], chosen, fitted * shrinking[:, None], 1)
        evidence.append(overall - np.log(len(strictness)) + terms * np.log(_ODDS_OF_A_TERM / count))
    odds = np.concatenate(evidence)
    slopes = np.average(np.concatenate(lines), 0, np.exp(odds - odds.max())) * y_size / x_size
    return slopes, float(y_mean - x_mean @ slopes)
