"""Whether two frames show one scene, whatever their exposures."""

import cv2
import numpy as np

from engine.fusion.tones import common_table_pair, grey_of, retoned

SAME_SCENE = 0.5
GLANCE_EDGE = 256  # enough to tell scenes apart
_SIDE = 64
_LEAST_DETAIL = 1.0  # levels


def scene_likeness(first: np.ndarray, second: np.ndarray) -> float:
    """The best correlation of two small 8-bit frames' detail, over shifts of up to a tenth of a side."""
    greys = [
        cv2.resize(grey_of(frame), (GLANCE_EDGE,) * 2, interpolation=cv2.INTER_AREA)
        for frame in (first, second)
    ]
    x, y = (
        _detail(retoned(grey, table)) for grey, table in zip(greys, common_table_pair(*greys), strict=True)
    )
    if min(x.std(), y.std()) < _LEAST_DETAIL:  # a frame that is all black or all white could be of anything
        return 1.0
    inset = _SIDE // 10
    return float(cv2.matchTemplate(x, y[inset:-inset, inset:-inset], cv2.TM_CCOEFF_NORMED).max())


def _detail(grey: np.ndarray) -> np.ndarray:
    small = cv2.resize(grey.astype(np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), 0.7) - cv2.GaussianBlur(small, (0, 0), 3)
