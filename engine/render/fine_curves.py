"""A curve for each channel, after the colour table, whose 33 points would round off a sharp bend."""

import numpy as np

from engine.core.ops import Colour, Ops, Value

TONES = np.linspace(0, 1, 1286)  # where the curves are worked out
# Points for each step of those, by the output's bits: so many that the pass need not interpolate.
# With as many for 8 bits as for 16, the curves would leave the cache and take twice as long.
_BETWEEN = {8: 3, 16: 51}


def curve_table(changes: np.ndarray, bits: int) -> np.ndarray:
    """From what is added to each channel at `TONES`, (N, 3)."""
    changes = np.ascontiguousarray(changes.T, np.float32)
    between = np.arange(_BETWEEN[bits], dtype=np.float32) / _BETWEEN[bits]
    fine = changes[:, :-1, None] + np.diff(changes)[..., None] * between
    return np.concatenate([fine.reshape(3, -1), changes[:, -1:]], 1)


def add_curves(ops: Ops, colour: Colour, table: Value, bits: int) -> list[Value]:
    """Outside 0..1, a value gets the change of the nearest one inside."""
    last = (len(TONES) - 1) * _BETWEEN[bits]
    return [
        value + ops.fetch(table, ops.whole(ops.clamp(value, 0.0, 1.0) * last + (row * (last + 1) + 0.5)))
        for row, value in enumerate(ops.keep(colour))
    ]
