"""A user's LUT, as the render takes it."""

import numpy as np

from engine.edit import Edit


def grade_of(edit: Edit) -> np.ndarray | None:
    """The edit's LUT less the identity, times its strength: (blue, green, red, 3) over 0..1."""
    return None
