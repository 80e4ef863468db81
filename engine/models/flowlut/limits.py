"""Two rules for the default style: how far it may move a photo, and fill light for a backlit one."""

from collections.abc import Callable

import numpy as np

from engine.core.guided import smoothstep
from engine.core.ops import NUMPY
from engine.models.flowlut.table import bend
from engine.models.illumflow.stops import stops_between
from engine.models.small_copies import brightest

EXPOSED_STOPS, LOW_KEY_STOPS, RELIT_STOPS = 0.85, 0.6, 0.15


def allowed_stops(small: np.ndarray, suggested_t: float) -> float:
    """A photo whose highlights reach white was exposed on purpose, and one still dark at its t is night."""
    light = brightest(small)
    headroom = -2.2 * float(np.log2(max(np.quantile(light, 0.999), 0.1)))
    by_day = float(smoothstep(light.mean(), 0.13, 0.25))
    stops = LOW_KEY_STOPS + by_day * (max(headroom, EXPOSED_STOPS) - LOW_KEY_STOPS)
    return stops + max(suggested_t, 0) ** 2 * (RELIT_STOPS - stops)  # t has set the exposure already


def share_within(stops: float, before: np.ndarray, after: Callable[[float], np.ndarray]) -> float:
    """The largest share, up to 1, at which `after` is no more than `stops` from `before`."""
    share = 1.0
    for _ in range(4):
        share = min(share * stops / max(abs(stops_between(before, after(share))), 1e-3), 1)
    return share


def fill_light(before: np.ndarray, after: np.ndarray, stops: float) -> np.ndarray:
    """The lift, (1, 1, H, W), that takes a backlit picture's shade the rest of the way to `stops`.

    Training sets hold such pictures both as faults and as finished work, so a style lifts only some.
    """
    light = brightest(before)  # by luma, a vivid red would count as shade
    sky, shadow = smoothstep(light, 0.55, 0.75).mean(), smoothstep(light, 0.38, 0.24).mean()
    little_between = smoothstep(sky + shadow, 0.7, 0.85)
    backlit = float(smoothstep(sky, 0.14, 0.3) * smoothstep(shadow, 0.22, 0.38) * little_between)
    wanted = backlit * stops - max(stops_between(before, after), 0)
    if wanted <= 0:
        return np.zeros_like(light)
    shade = smoothstep(brightest(after), 0.7, 0.15)
    return shade * share_within(wanted, after, lambda share: bend(NUMPY, after, share * shade))
