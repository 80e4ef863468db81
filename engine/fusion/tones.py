"""Comparing frames of different exposure: small copies, matched tones, and whether they show one scene."""

import cv2
import numpy as np

BLACK, WHITE = 10, 245  # outside these 8-bit levels a frame shows only noise, or nothing
SAME_SCENE = 0.5
GLANCE_EDGE = 256  # enough to tell scenes apart
_SIDE = 64
_INNER = np.s_[6:-6, 6:-6]  # leaves room for a shift of a tenth of a side
_BLANK, _SMOOTH = 1.5, 1.5  # deviations in levels: of a frame, and of its detail
_LEVELS = np.arange(256)


def halved_to(picture: np.ndarray, long_edge: int) -> tuple[np.ndarray, int]:
    """An 8-bit copy no longer than `long_edge`, and the power of two that it is smaller by."""
    factor = 1
    while max(picture.shape[:2]) > long_edge and min(picture.shape[:2]) > 1:
        height, width = (side // 2 for side in picture.shape[:2])
        even = picture[: 2 * height, : 2 * width]
        picture = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
        factor *= 2
    return picture if picture.dtype == np.uint8 else cv2.convertScaleAbs(picture, alpha=1 / 257), factor


def grey_of(picture: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)


def tone_table(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """For each level of one 8-bit plane, the level that has the same rank in another."""
    counts, wanted = (np.bincount(plane.ravel(), minlength=256) + 1e-6 for plane in (source, target))
    ranks = (counts.cumsum() - counts / 2) / counts.sum()
    edges = np.append(0, wanted.cumsum()) / wanted.sum()
    return np.interp(ranks, edges, np.arange(257) - 0.5).clip(0, 255)


def retoned(picture: np.ndarray, tables: np.ndarray, dtype: np.dtype | type = np.uint8) -> np.ndarray:
    """Through one tone table, (256,), or one for each channel, (256, 3)."""
    scale = np.iinfo(dtype).max / 255
    if picture.dtype == np.uint8:
        return cv2.LUT(picture, np.ascontiguousarray((tables * scale).round().astype(dtype)[:, None]))
    channels = [np.interp(picture[..., c] / 257, _LEVELS, tables[:, c] * scale) for c in range(3)]
    return np.dstack(channels).round().astype(dtype)


def common_table_pair(first: np.ndarray, second: np.ndarray) -> list[np.ndarray]:
    """Tone tables that make two grey frames alike, and blank in both what either has lost."""
    if first.mean() > second.mean():
        return common_table_pair(second, first)[::-1]
    table = tone_table(first, second)
    floor = min(table[BLACK // 2], WHITE)
    return [table.clip(floor, WHITE), _LEVELS.clip(floor, WHITE)]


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
