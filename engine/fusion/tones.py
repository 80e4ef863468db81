"""Comparing frames of different exposure: small copies, and one frame's tones given to another."""

import cv2
import numpy as np

BLACK, WHITE = 10, 245  # outside these 8-bit levels a frame shows only noise, or nothing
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
