"""Björn Ottosson's Oklab, in which equal steps look about equal. Colours are planes, (3, N)."""

import numpy as np

_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ],
    np.float32,
)
_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ],
    np.float32,
)
_FROM_CONES, _FROM_LAB = np.linalg.inv(_TO_CONES), np.linalg.inv(_TO_LAB)


def to_oklab(linear: np.ndarray) -> np.ndarray:
    """From linear sRGB that is not below 0."""
    return _TO_LAB @ np.exp(np.log(_TO_CONES @ linear + 1e-18) / 3)  # several times as quick as `cbrt`


def from_oklab(lab: np.ndarray) -> np.ndarray:
    roots = _FROM_LAB @ lab
    return _FROM_CONES @ (roots * roots * roots)
