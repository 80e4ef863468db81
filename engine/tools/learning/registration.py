"""Laying an export over its original, and telling when it cannot be done.

Another program draws a RAW with other margins and another lens correction, so a small shift is no crop.
"""

import cv2
import numpy as np

from engine.core.errors import PhotoError

_SIDE = 192
_SHAPE_TOLERANCE = 0.025
_LARGEST_SHIFT = 0.02  # of a side, at the middle of an edge
_LEAST_LIKENESS = 0.55
_FEATURELESS = 0.15
_MIDDLES = np.array([[-1.0, 0], [1, 0], [0, -1], [0, 1]])


class MismatchError(PhotoError):
    """The export does not show what the original shows."""


def register(original: np.ndarray, export: np.ndarray) -> np.ndarray:
    """The export at the original's size and in its place. Both are float32 (H, W, 3)."""
    height, width = original.shape[:2]
    shape, export_shape = np.log(width / height), np.log(export.shape[1] / export.shape[0])
    if abs(shape - export_shape) > _SHAPE_TOLERANCE + 1 / min(export.shape[:2]):
        turned = abs(shape + export_shape) <= _SHAPE_TOLERANCE
        raise MismatchError(
            f"the export is {'turned' if turned else 'cropped'}: its shape is not the original's"
        )
    export = cv2.resize(export, (width, height), interpolation=cv2.INTER_AREA)
    greys = [_grey(picture) for picture in (original, export)]
    first, second = map(_detail, greys)
    if max(first.std(), second.std()) < _FEATURELESS:  # fog, or a bare sky: only its shading can be compared
        motion, likeness = np.zeros((5, 2)), _likeness(*greys)
    else:
        motion = _motion(first, second)
        if _likeness(first, second) > _likeness(first, _moved(second, motion)) - 0.01:
            motion[:] = 0
        likeness = _likeness(first, _moved(second, motion))
    if likeness < _LEAST_LIKENESS:
        raise MismatchError("the export does not line up: it is cropped, turned or another photo")
    if np.abs(_terms(_MIDDLES) @ motion).max() > _LARGEST_SHIFT:
        raise MismatchError("the export is cropped or straightened")
    return _moved(export, motion) if motion.any() else export


def _grey(picture: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2GRAY)
    return (grey - grey.mean()) / (grey.std() + 0.02)


def _detail(grey: np.ndarray) -> np.ndarray:
    """Edges at an even contrast, which a look leaves much as they were."""
    edges = cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 3)
    return edges / (np.sqrt(cv2.GaussianBlur(edges * edges, (0, 0), 6)) + 0.04)


def _likeness(first: np.ndarray, second: np.ndarray) -> float:
    return float((first * second).sum() / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-6))


def _places(shape: tuple[int, ...]) -> np.ndarray:
    """Each pixel's x and y, from -1 to 1."""
    return np.dstack(np.meshgrid(*((np.arange(side) + 0.5) * 2 / side - 1 for side in shape[1::-1])))


def _terms(places: np.ndarray) -> np.ndarray:
    """Of an affine motion and a lens's radial one."""
    squared = np.square(places).sum(-1, keepdims=True)
    return np.concatenate([np.ones_like(squared), places, places * squared], -1)


def _motion(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The weights of `_terms`, (5, 2), as shares of a side."""
    start, end = ((128 + 50 * detail).clip(0, 255).astype(np.uint8) for detail in (first, second))
    tracker = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow = tracker.calc(start, end, np.zeros((_SIDE, _SIDE, 2), np.float32))[::4, ::4].reshape(-1, 2)
    terms = _terms(_places(first.shape)[::4, ::4].reshape(-1, 2))
    weights = texture = np.abs(first[::4, ::4]).reshape(-1, 1) + 1e-3
    for _ in range(6):
        motion = np.linalg.lstsq(terms * weights, flow * weights)[0]
        weights = texture / np.sqrt(0.1 + np.square(terms @ motion - flow).sum(1, keepdims=True))
    return motion / _SIDE


def _moved(picture: np.ndarray, motion: np.ndarray) -> np.ndarray:
    places = _places(picture.shape)
    source = (((places + 1) / 2 + _terms(places) @ motion) * picture.shape[1::-1] - 0.5).astype(np.float32)
    return cv2.remap(
        picture, source[..., 0], source[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
