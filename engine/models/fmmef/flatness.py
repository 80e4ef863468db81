"""How flat a small picture is at each place."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.core.guided import smoothstep


def flatness_of(detail: np.ndarray, window: int, faint: float, reach: int) -> np.ndarray:
    """1 near where the mean of `detail`, (H, W), is faint, and 0 where it is twice that all around.

    A flat area holds past its edge, which is where a halo would lie. `window` and `reach` are squares' sides.
    """
    return _over_squares(np.max, smoothstep(_over_squares(np.mean, detail, window), 2 * faint, faint), reach)


def _over_squares(reduce: Callable[..., np.ndarray], plane: np.ndarray, side: int) -> np.ndarray:
    plane = np.pad(plane, side // 2, "symmetric")
    for axis in (0, 1):
        plane = reduce(sliding_window_view(plane, side, axis), -1)
    return plane
