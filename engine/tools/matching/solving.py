"""Finding the slider values with the least error."""

from collections.abc import Callable

import numpy as np

from engine.adjust.edit import RANGES

# Each frame gets a look of its own, which can leave a difference that light and balance cannot mend.
EXTRA_FIELDS = ("amount", "highlights", "shadows", "dehaze", "contrast", "saturation")
_EXTRA_COST = 0.6  # times an extra slider's squared move
_STOP_COST = 100.0  # times the squared error in stops, in units of colour difference

Sliders = dict[str, float]
Errors = tuple[np.ndarray, float]  # the difference in colour at each place, and in stops


def find_t(stops_off: Callable[[Sliders], float], balance: np.ndarray) -> Sliders:
    """Finds t by halving, which its uneven units cannot mislead."""
    (low, high), (warmth, tint) = RANGES["t"], map(float, balance)
    for _ in range(10):
        sliders = {"t": (low + high) / 2, "warmth": warmth, "tint": tint}
        low, high = (low, sliders["t"]) if stops_off(sliders) > 0 else (sliders["t"], high)
    return sliders


def fit_sliders(errors: Callable[[Sliders], Errors], start: Sliders) -> tuple[Sliders, float]:
    """Gauss-Newton, reweighted to lower the mean distance and not its square: what moved counts little."""
    origin, (low, high) = np.array([*start.values()]), np.array([RANGES[name] for name in start]).T
    pull = np.sqrt([_EXTRA_COST * (name in EXTRA_FIELDS) for name in start])

    def named(values: np.ndarray) -> Sliders:
        return dict(zip(start, values.tolist(), strict=True))

    def measure(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        colours, stops = errors(named(values))
        return colours, np.append(pull * (values - origin), _STOP_COST**0.5 * stops)

    def cost(colours: np.ndarray, others: np.ndarray) -> float:
        return float(np.linalg.norm(colours, axis=1).mean() + others @ others / 2)

    values, now = origin, measure(origin)
    for _ in range(8):
        weights = 1 / np.sqrt(len(now[0]) * np.maximum(np.linalg.norm(now[0], axis=1, keepdims=True), 0.5))
        nudges = np.where(values > 0, -0.03, 0.03)
        here, *nudged = (
            np.append(weights * colours, others)
            for colours, others in (now, *map(measure, values + np.diag(nudges)))
        )
        slopes = (np.stack(nudged, 1) - here[:, None]) / nudges
        downhill = -slopes.T @ here
        free = np.where(downhill > 0, values < high - 0.005, values > low + 0.005)
        slopes *= free
        step = np.linalg.solve(slopes.T @ slopes + 0.1 * np.eye(len(values)), downhill * free)
        before = cost(*now)
        for share in (1, 0.4, 0.1):
            trial = np.clip(values + share * step, low, high)
            if cost(*(then := measure(trial))) < before:
                values, now = trial, then
                break
        if before - cost(*now) < 0.005:
            break
    return named(values), cost(*now)
