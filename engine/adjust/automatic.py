"""The value of a slider that is on auto."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache

from engine.adjust.edit import ADJUSTMENTS, RANGES, Edit
from engine.adjust.manual import slider_for, strength_of
from engine.adjust.offsets import OFFSETS


def with_offset(edit: Edit, name: str, chosen: float) -> float:
    """What auto chose for any slider but t, moved by the edit's offset and kept within its ends."""
    low, high = RANGES[name]
    chosen, offset = min(max(chosen, low), high), getattr(edit, OFFSETS[name])
    if offset and ADJUSTMENTS[name].cone_gains:  # these sliders grow stronger toward their ends
        offset = float(slider_for(strength_of(chosen) + strength_of(offset))) - chosen
    return min(max(chosen + offset, low), high)


@lru_cache(maxsize=8)
def t_beyond(t: float, stops: float, stops_at: Callable[[float], float]) -> float:
    """The slider's first step that lies so many stops from t, or its end."""
    steps = ADJUSTMENTS["t"].steps
    low, high = (round(limit * steps) for limit in RANGES["t"])
    return (
        low + bisect_left(range(low, high), stops_at(t) + stops, key=lambda n: stops_at(n / steps))
    ) / steps
