"""Setting validation photos aside by scene, so that no look-alike stays in training."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import TypeVar

import cv2
import numpy as np

Item = TypeVar("Item")
SAME_SCENE = 0.85  # correlation of two tiny grey thumbnails


def scene_labels(pictures: Sequence[np.ndarray]) -> np.ndarray:
    """One number for each picture, shared by those that a chain of look-alikes connects."""
    tiny = np.stack([cv2.resize(p, (16, 16), interpolation=cv2.INTER_AREA).mean(2).ravel() for p in pictures])
    tiny -= tiny.mean(1, keepdims=True)
    tiny /= np.linalg.norm(tiny, axis=1, keepdims=True) + 1e-6
    labels = np.arange(len(pictures))
    for first, second in np.argwhere(np.triu(tiny @ tiny.T > SAME_SCENE, 1)):
        labels[labels == labels[second]] = labels[first]
    return labels


def split_by_scene(
    items: Sequence[Item], share: float, picture_of: Callable[[Item], np.ndarray]
) -> tuple[list[Item], list[Item]]:
    """Training and validation items. The split ignores the run's seed, so that runs can be compared."""
    labels = scene_labels([picture_of(item) for item in items])
    aside = np.zeros(len(items), bool)
    for scene in np.random.default_rng(0).permutation(np.unique(labels)):
        if (aside | (labels == scene)).mean() <= share:
            aside |= labels == scene
    return list(compress(items, ~aside)), list(compress(items, aside))
