"""How the camera moved between two frames."""

import cv2
import numpy as np

from engine.fusion.tones import common_table_pair, grey_of, halved_to, retoned

TRACKING_EDGE, CORNER_EDGE = 3200, 1000
STILL = 0.8  # pixels; a tripod's own tremor, which resampling would blur more than mend
_NEARLY_WHOLE = 0.35
_LEAST_POINTS = 10
_FIT = 1.0  # pixels at the tracking size
_WINDOW = 21, 21
_SHARP_EDGE = 2600


def find_motion(anchor: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """The (3, 3) homography from the anchor's pixels to the frame's. With nothing to go by, the identity."""
    (before, factor), (after, _) = (halved_to(grey_of(one), TRACKING_EDGE) for one in (anchor, frame))
    start, end = _tracks(before, after)
    if len(start) < _LEAST_POINTS or np.median(np.linalg.norm(end - start, axis=1)) * factor < STILL:
        return np.eye(3)
    turn, agree = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=_FIT)
    if turn is None or agree.sum() < max(_LEAST_POINTS, len(start) / 5):
        return np.eye(3)
    motion = np.vstack([turn, [0, 0, 1]])
    # A camera that tilts also changes the perspective, which a large photo shows in its corners.
    tilt, agree_more = cv2.findHomography(start, end, cv2.RANSAC, _FIT)
    if tilt is not None and agree_more.sum() > max(1.15 * agree.sum(), 0.6 * len(start), 4 * _LEAST_POINTS):
        motion = tilt
    inset = (factor - 1) / 2
    enlarge = np.array([[factor, 0, inset], [0, factor, inset], [0, 0, 1]])
    return _whole_if_near(enlarge @ motion @ np.linalg.inv(enlarge), start[agree[:, 0] > 0] * factor)


def aligned(frame: np.ndarray, motion: np.ndarray) -> np.ndarray:
    """The frame as the anchor saw it. What it did not see is mirrored from what it did."""
    if np.array_equal(motion, np.eye(3)):
        return frame
    # Lanczos is five times slower, and only a small picture is sharp enough from pixel to pixel to show it.
    smooth = cv2.INTER_LANCZOS4 if max(frame.shape) <= _SHARP_EDGE else cv2.INTER_CUBIC
    method = cv2.INTER_NEAREST if np.array_equal(motion, motion.round()) else smooth
    return _warp(frame, motion, method, cv2.BORDER_REFLECT)


def mirrored_edges(motion: np.ndarray, shape: tuple[int, ...], factor: int) -> np.ndarray:
    """Where `aligned` had to mirror, on a copy of this shape that is smaller by `factor`."""
    enlarge = np.diag([factor, factor, 1.0])
    seen = np.full(shape[:2], 255, np.uint8)
    small_motion = np.linalg.solve(enlarge, motion @ enlarge)
    return _warp(seen, small_motion, cv2.INTER_LINEAR, cv2.BORDER_CONSTANT) < 250


def _warp(picture: np.ndarray, motion: np.ndarray, method: int, border: int) -> np.ndarray:
    size, flags = picture.shape[1::-1], method | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, motion, size, flags=flags, borderMode=border)


def _tracks(anchor: np.ndarray, frame: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Corners of the grey anchor, and where each is in the grey frame: (N, 2) each."""
    (small_anchor, factor), (small, _) = halved_to(anchor, CORNER_EDGE), halved_to(frame, CORNER_EDGE)
    tables, spacing = common_table_pair(small_anchor, small), max(small_anchor.shape) / 50
    corners = cv2.goodFeaturesToTrack(retoned(small_anchor, tables[0]), 600, 0.005, spacing, blockSize=5)
    if corners is None:
        return np.empty((0, 2)), np.empty((0, 2))
    start = corners.reshape(-1, 2) * factor
    before, after = retoned(anchor, tables[0]), retoned(frame, tables[1])
    end, found, _ = cv2.calcOpticalFlowPyrLK(before, after, start, start.copy(), winSize=_WINDOW, maxLevel=6)
    return start[found[:, 0] > 0], end[found[:, 0] > 0]


def _whole_if_near(motion: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A shift by whole pixels wherever that is as good: it costs no sharpness."""
    moves = cv2.perspectiveTransform(points[None], motion)[0] - points
    shift = moves.mean(0).round()
    if np.quantile(np.linalg.norm(moves - shift, axis=1), 0.9) > _NEARLY_WHOLE:
        return motion
    return np.array([[1, 0, shift[0]], [0, 1, shift[1]], [0, 0, 1]])
