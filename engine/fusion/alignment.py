"""How the camera moved between two frames."""

import cv2
import numpy as np

from engine.fusion.tones import common_table_pair, grey_of, halved_to, retoned

TRACKING_EDGE, CORNER_EDGE = 3200, 1000
STILL = 0.8  # pixels; a tripod's own tremor, which resampling would blur more than mend
_NEARLY_WHOLE = 0.35
_LEAST_POINTS = 10
_FIT = 1.0  # pixels at the tracking size
_WINDOW = 21
_SHARP_EDGE = 2600


class Landmarks:
    """A frame in grey, at the size that it is tracked at."""

    def __init__(self, frame: np.ndarray) -> None:
        self.size = frame.shape[1], frame.shape[0]
        self.grey, self.factor = halved_to(grey_of(frame), TRACKING_EDGE)
        self.small, self.small_factor = halved_to(self.grey, CORNER_EDGE)


def find_motion(anchor: Landmarks, frame: Landmarks) -> np.ndarray:
    """The (3, 3) homography from the anchor's pixels to the frame's. With nothing to go by, the identity."""
    start, end = _tracks(anchor, frame)
    if len(start) < _LEAST_POINTS or np.median(np.linalg.norm(end - start, axis=1)) * frame.factor < STILL:
        return np.eye(3)
    turn, agree = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=_FIT)
    if turn is None or agree.sum() < max(_LEAST_POINTS, len(start) / 5):
        return np.eye(3)
    motion = np.vstack([turn, [0, 0, 1]])
    # A camera that tilts also changes the perspective, which a large photo shows in its corners.
    tilt, agree_more = cv2.findHomography(start, end, cv2.RANSAC, _FIT)
    if tilt is not None and agree_more.sum() > max(1.15 * agree.sum(), 0.6 * len(start), 4 * _LEAST_POINTS):
        motion = tilt
    inset = (frame.factor - 1) / 2
    enlarge = np.array([[frame.factor, 0, inset], [0, frame.factor, inset], [0, 0, 1]])
    return _whole_if_near(enlarge @ motion @ np.linalg.inv(enlarge), start[agree[:, 0] > 0] * frame.factor)


def moved_back(frame: np.ndarray, motion: np.ndarray) -> np.ndarray:
    """The frame as the anchor saw it. What it did not see is mirrored from what it did."""
    if np.array_equal(motion, np.eye(3)):
        return frame
    # Lanczos is five times slower, and only a small picture is sharp enough from pixel to pixel to show it.
    smooth = cv2.INTER_LANCZOS4 if max(frame.shape) <= _SHARP_EDGE else cv2.INTER_CUBIC
    method = cv2.INTER_NEAREST if np.array_equal(motion, motion.round()) else smooth
    return _warp(frame, motion, method, cv2.BORDER_REFLECT)


def unseen(motion: np.ndarray, shape: tuple[int, ...], factor: int) -> np.ndarray:
    """Where `moved_back` had to mirror, on a copy of this shape that is smaller by `factor`."""
    enlarge = np.diag([factor, factor, 1.0])
    seen = np.full(shape[:2], 255, np.uint8)
    return (
        _warp(seen, np.linalg.solve(enlarge, motion @ enlarge), cv2.INTER_LINEAR, cv2.BORDER_CONSTANT) < 250
    )


def _warp(picture: np.ndarray, motion: np.ndarray, method: int, border: int) -> np.ndarray:
    size, flags = picture.shape[1::-1], method | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, motion, size, flags=flags, borderMode=border)


def _tracks(anchor: Landmarks, frame: Landmarks) -> tuple[np.ndarray, np.ndarray]:
    """Corners of the anchor, and where each is in the frame: (N, 2) each."""
    tables = common_table_pair(anchor.small, frame.small)
    corners = cv2.goodFeaturesToTrack(
        retoned(anchor.small, tables[0]), 600, 0.005, max(anchor.small.shape) / 50, blockSize=5
    )
    if corners is None:
        return np.empty((0, 2)), np.empty((0, 2))
    start = corners.reshape(-1, 2) * anchor.small_factor
    before, after = retoned(anchor.grey, tables[0]), retoned(frame.grey, tables[1])
    end, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, start, start.copy(), winSize=(_WINDOW,) * 2, maxLevel=6
    )
    return start[found[:, 0] > 0], end[found[:, 0] > 0]


def _whole_if_near(motion: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A shift by whole pixels wherever that is as good: it costs no sharpness."""
    moves = cv2.perspectiveTransform(points[None], motion)[0] - points
    shift = moves.mean(0).round()
    if np.quantile(np.linalg.norm(moves - shift, axis=1), 0.9) > _NEARLY_WHOLE:
        return motion
    return np.array([[1, 0, shift[0]], [0, 1, shift[1]], [0, 0, 1]])
