"""The 33-point table of one photo. Each stage is kept, so a slider rebuilds only what comes after it."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from engine.adjust.colouring import Steps, move_shades, steps_of, take_steps
from engine.adjust.edit import ADJUSTMENTS, Edit
from engine.adjust.manual import correct_colours, moved
from engine.adjust.shades import Shades
from engine.models.flowlut.look import Look
from engine.models.flowlut.table import LUT_SIZE, flat_table, lattice

Base = tuple[tuple[tuple[str, float], ...], float]  # the corrections, and the amount


def _in_planes(table: np.ndarray) -> np.ndarray:
    """(3, N), on which numpy is quicker."""
    return np.ascontiguousarray(table.reshape(-1, 3).T)


_IDENTITY = _in_planes(lattice(LUT_SIZE))


class ColourTable:
    def __init__(self, look: Callable[[], Look]) -> None:
        self._look_planes = lru_cache(1)(lambda: _in_planes(look().changes))
        self._base, self._built = lru_cache(2)(self._corrected_look), lru_cache(2)(self._build)
        self._shades = lru_cache(1)(lambda base, colours: Shades(self._coloured(base, colours)))
        self._coloured = lru_cache(8)(self._colour)

    def changes(self, edit: Edit) -> tuple[np.ndarray, float]:
        """The flat table less the identity, and the least share of its chroma that Oklab's moves leave."""
        corrections = tuple(pair for pair in moved(edit).items() if ADJUSTMENTS[pair[0]].correction)
        return self._built((corrections, edit.amount), steps_of(edit, "colours"), steps_of(edit, "shades"))

    def _build(self, base: Base, colours: Steps, shades: Steps) -> tuple[np.ndarray, float]:
        if shades:
            table, kept = move_shades(self._shades(base, colours), shades)
        else:
            table, kept = self._coloured(base, colours), 1.0
        return flat_table(table - _IDENTITY.T), kept

    def _colour(self, base: Base, steps: Steps) -> np.ndarray:
        return take_steps(self._coloured(base, steps[:-1]), steps[-1:]) if steps else self._base(base)

    def _corrected_look(self, base: Base) -> np.ndarray:
        """The corrections treat each channel alike, so the look's table is only stretched along its axes."""
        corrections, amount = base
        planes = _IDENTITY + amount * self._look_planes() if amount else _IDENTITY
        if corrections:
            steps = correct_colours(_IDENTITY[0, :LUT_SIZE], dict(corrections))
            apart = abs((LUT_SIZE - 1) * steps[:, None] - np.arange(LUT_SIZE, dtype=np.float32))
            shares = (1 - apart).clip(0)
            planes = (planes.reshape(-1, LUT_SIZE) @ shares.T).reshape(-1, LUT_SIZE, LUT_SIZE)  # along red,
            planes = shares @ (shares @ planes).reshape(3, LUT_SIZE, -1)  # then green and blue
        return planes.reshape(3, -1).T
