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

_IDENTITY = lattice(LUT_SIZE)
_UNCHANGED = np.asfortranarray(_IDENTITY.reshape(-1, 3))


class ColourTable:
    def __init__(self, look: Callable[[], Look]) -> None:
        self._look = look
        self._base, self._built = lru_cache(2)(self._corrected_look), lru_cache(2)(self._build)
        self._shades = lru_cache(1)(lambda base, colours: Shades(take_steps(self._base(base), colours)))

    def changes(self, edit: Edit) -> tuple[np.ndarray, float]:
        """The flat table less the identity, and the least share of its chroma that Oklab's moves leave."""
        corrections = tuple(pair for pair in moved(edit).items() if ADJUSTMENTS[pair[0]].correction)
        return self._built((corrections, edit.amount), steps_of(edit, "colours"), steps_of(edit, "shades"))

    def _build(self, base: Base, colours: Steps, shades: Steps) -> tuple[np.ndarray, float]:
        if shades:
            table, kept = move_shades(self._shades(base, colours), shades)
        else:
            table, kept = take_steps(self._base(base), colours), 1.0
        return flat_table(table - _UNCHANGED), kept

    def _corrected_look(self, base: Base) -> np.ndarray:
        """The corrections treat each channel alike, so the look's table is only stretched along its axes."""
        corrections, amount = base
        table = _IDENTITY + amount * self._look().changes if amount else _IDENTITY
        if corrections:
            steps = correct_colours(_IDENTITY[0, 0, :, 0], dict(corrections))
            apart = abs((LUT_SIZE - 1) * steps[:, None] - np.arange(LUT_SIZE, dtype=np.float32))
            shares = (1 - apart).clip(0)
            table = np.einsum("Bb,Gg,Rr,bgrc->BGRc", *[shares] * 3, table, optimize=True)
        return np.asfortranarray(table.reshape(-1, 3))  # in planes, on which numpy is quicker
