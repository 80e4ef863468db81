"""Whether two photos show one scene, and how they lie on each other."""

from __future__ import annotations

import cv2
import numpy as np

from engine.core.view import Size

_LEAST_FEATURES = 12


class Landmarks:
    """What tells whether two photos show one scene, whatever their light."""

    def __init__(self, picture: np.ndarray) -> None:
        grey = picture[..., 1]  # white balance moves green least
        ranks = np.interp(grey, np.quantile(grey, np.linspace(0, 1, 33)), np.linspace(0, 255, 33))
        self._grey = ranks.astype(np.uint8)
        points, self._descriptions = cv2.SIFT.create(600, 3, 0.02).detectAndCompute(self._grey, None)
        self._places = np.array([point.pt for point in points], np.float32).reshape(-1, 2)

    def onto(self, other: Landmarks) -> np.ndarray | None:
        """A (3, 3) map between places in the two photos, as shares of their sizes. None for another scene."""
        found = self._by_features(other)
        if found is not None and self._likeness(other, found) > 0.5:
            return found
        return np.eye(3) if self._likeness(other, np.eye(3)) > 0.8 else None  # fog has no features

    def _by_features(self, other: Landmarks) -> np.ndarray | None:
        if min(len(self._places), len(other._places)) < _LEAST_FEATURES:
            return None
        nearest = cv2.BFMatcher().knnMatch(self._descriptions, other._descriptions, 2)
        pairs = {a.trainIdx: a.queryIdx for a, b in nearest if a.distance < 0.8 * b.distance}
        if len(pairs) < _LEAST_FEATURES:
            return None
        here, there = self._places[list(pairs.values())], other._places[list(pairs)]
        warp, agree = cv2.findHomography(here, there, cv2.RANSAC, 3)
        if warp is None or agree.sum() < _LEAST_FEATURES:
            return None
        from_mine, from_theirs = (_from_shares(one._grey.shape[::-1]) for one in (self, other))
        return np.linalg.inv(from_theirs) @ warp @ from_mine

    def _likeness(self, other: Landmarks, to_other: np.ndarray) -> float:
        """The correlation of their shapes. A shared watermark has features too, and most skies are on top."""
        size = (48, 48)
        mine, theirs = (
            cv2.resize(one._grey.astype(np.float32), size, interpolation=cv2.INTER_AREA)
            for one in (self, other)
        )
        theirs, seen = laid_over(theirs, to_other, size)
        if seen.mean() < 0.1:
            return 0.0
        a, b = ((grey - cv2.GaussianBlur(grey, (0, 0), 4))[seen] for grey in (mine, theirs))
        return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1))


def laid_over(picture: np.ndarray, to_picture: np.ndarray, size: Size) -> tuple[np.ndarray, np.ndarray]:
    """The picture in the frame of a photo of this size, and which places of that it covers."""
    warp = _from_shares(picture.shape[1::-1]) @ to_picture @ np.linalg.inv(_from_shares(size))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    covered = cv2.warpPerspective(np.ones(picture.shape[:2], np.float32), warp, size, flags=flags) > 0.5
    return cv2.warpPerspective(picture, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), covered


def _from_shares(size: tuple[int, ...]) -> np.ndarray:
    """From shares of a picture's size to OpenCV's pixel centres."""
    return np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])
