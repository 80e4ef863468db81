"""What the tone and colour adjustments make of the colour table, and the fine curves that follow it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from engine.adjust.edit import ADJUSTMENTS, Edit
from engine.adjust.shades import Shades
from engine.render.fine_curves import TONES, curve_table

Steps = tuple[tuple[Callable, Any], ...]  # functions, each with its setting's value

_GREYS = TONES[:, None].repeat(3, 1)


def steps_of(edit: Edit, kind: str) -> Steps:
    """Those away from their defaults. `kind` is `colours`, `shades` or `tones`."""
    changed = sorted(edit.changed().items(), key=lambda setting: ADJUSTMENTS[setting[0]].order)
    return tuple((step, value) for name, value in changed if (step := getattr(ADJUSTMENTS[name], kind)))


def take_steps(colours: np.ndarray, steps: Steps) -> np.ndarray:
    for step, value in steps:
        colours = step(colours, value)
    return colours


def move_shades(shades: Shades, steps: Steps) -> tuple[np.ndarray, float]:
    return shades.moved([step(shades, value) for step, value in steps])


@lru_cache(maxsize=2)
def fine_curves(steps: Steps, bits: int) -> np.ndarray:
    return curve_table(take_steps(_GREYS, steps) - _GREYS, bits)
