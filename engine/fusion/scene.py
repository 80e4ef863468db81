"""Whether two frames show one scene, whatever their exposures."""

import cv2
import numpy as np

from engine.fusion.tones import common_table_pair, grey_of, retoned

SAME_SCENE = 0.5
GLANCE_EDGE = 256  # enough to tell scenes apart
_SIDE = 64
_INNER = np.s_[6:-6, 6:-6]  # leaves room for a shift of a tenth of a side
_BLANK, _SMOOTH = 1.5, 1.5  # deviations in levels: of a frame, and of its detail


def scene_likeness(first: np.ndarray, second: np.ndarray) -> float:
    """The best correlation of two small 8-bit frames' detail, over small shifts."""
    greys = [_squeezed(grey_of(frame), GLANCE_EDGE) for frame in (first, second)]
    matched = map(retoned, greys, common_table_pair(*greys))
    broad = [_squeezed(grey.astype(np.float32), _SIDE) for grey in matched]
    if min(one.std() for one in broad) < _BLANK:  # all black or all white could be of anything
        return 1.0
    detail = [cv2.GaussianBlur(one, (0, 0), 0.7) - cv2.GaussianBlur(one, (0, 0), 3) for one in broad]
    x, y = broad if max(one[_INNER].std() for one in detail) < _SMOOTH else detail  # as in fog, or a sky
    return float(cv2.matchTemplate(x, y[_INNER], cv2.TM_CCOEFF_NORMED).max())


def _squeezed(grey: np.ndarray, side: int) -> np.ndarray:
    return cv2.resize(grey, (side, side), interpolation=cv2.INTER_AREA)
