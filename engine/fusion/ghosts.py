"""Finding what moved between two aligned frames, and painting it out of one with the other."""

import cv2
import numpy as np

from engine.fusion.tones import BLACK, WHITE, common_table_pair, grey_of, retoned, tone_table

GHOST_EDGE = 1100  # the search is made on a copy no longer than this
PLAIN, SURE, SUSPECT = 55, 22, 5  # levels by which a pixel lies outside all that its anchor allows
FAINT = 0.1  # a plain pixel is evidence of 1, and one that is only sure is this much
FRAME_EVIDENCE, PATCH_EVIDENCE = 40, 10  # less is specks
REACH = 7  # pixels from what is sure
LIKENESS = 0.8
_SLACK = 5  # levels that noise and flare may move the anchor by
_BAND_ROWS = 256


def _channel_tables(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    return np.stack([tone_table(source[..., c], target[..., c]) for c in range(3)], 1)


def painting_tables(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """From (N, 3) pixels. Tones that they lack, such as a white shirt's, go on in proportion."""
    tables, levels = _channel_tables(source, target), np.arange(256)[:, None]
    low, high = np.quantile(source[::7], (0.002, 0.998), axis=0).astype(int).clip(1)
    nearest = levels.clip(low, high)
    return (np.take_along_axis(tables, nearest, 0) * levels / nearest).clip(0, 255)


def find_ghosts(anchor: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """Where two small 8-bit frames show different things. Each patch grows from a part that is sure."""
    mismatch = np.maximum(_mismatch(anchor, frame), _mismatch(frame, anchor))
    unlike = _likeness(grey_of(anchor), grey_of(frame)) < LIKENESS
    mismatch = cv2.morphologyEx(mismatch, cv2.MORPH_OPEN, np.ones((2, 2)))
    evidence = unlike * ((mismatch > PLAIN) + FAINT * (mismatch > SURE))
    if evidence.sum() < FRAME_EVIDENCE:  # ripples and flare leave no ghost
        return np.zeros_like(unlike)
    suspect = ((mismatch > SUSPECT) | unlike) & _dilated(mismatch > SURE, REACH)
    _, patches = cv2.connectedComponents(_closed(suspect, 3))
    moved = np.bincount(patches.ravel(), evidence.ravel()) >= PATCH_EVIDENCE
    moved[0] = False
    return _dilated(_closed(moved.take(patches.astype(np.intp)), 7), 1)


def is_usable(anchor: np.ndarray) -> np.ndarray:
    return (grey_of(anchor) > BLACK) & (anchor.max(2) < WHITE)


def paint_over(frame: np.ndarray, anchor: np.ndarray, tables: np.ndarray, mask: np.ndarray) -> None:
    """Puts the anchor, in the frame's tones, into the frame. The mask is a small copy's."""
    soft = cv2.GaussianBlur(_dilated(mask, 2) * np.uint8(255), (0, 0), 1.2)
    share = cv2.resize(soft, frame.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    for top in range(0, len(frame), _BAND_ROWS):
        used = np.flatnonzero(share[top : top + _BAND_ROWS].max(0))
        for run in np.split(used, np.flatnonzero(np.diff(used) > 1) + 1) if len(used) else ():
            part = np.s_[top : top + _BAND_ROWS, run[0] : run[-1] + 1]
            weight = share[part][..., None] / np.float32(255)
            painted = _replacement(anchor[part], frame[part], tables)
            frame[part] = frame[part] * (1 - weight) + painted * weight + 0.5


def _replacement(anchor: np.ndarray, frame: np.ndarray, tables: np.ndarray) -> np.ndarray:
    """Where the anchor has clipped and the frame agrees that it is bright, only the frame has the detail."""
    anchor_level, frame_level = (np.iinfo(picture.dtype).max / 255 for picture in (anchor, frame))
    clipped = (anchor >= WHITE * anchor_level) & (frame >= tables[WHITE] * frame_level)
    return np.where(clipped.all(2, keepdims=True), frame, retoned(anchor, tables, frame.dtype))


def _mismatch(anchor: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """How far the frame lies outside the range that the anchor allows. A clipped anchor allows much."""
    tables, levels = _channel_tables(anchor, frame), np.arange(256)
    least = np.where(levels[:, None] <= BLACK, 0, tables[(levels - _SLACK).clip(0, WHITE - _SLACK)])
    most = np.where(levels[:, None] >= WHITE, 255, tables[(levels + _SLACK).clip(BLACK, 255)])
    near = np.ones((3, 3))  # an edge may lie a pixel off
    under = cv2.subtract(retoned(cv2.erode(anchor, near), least), frame)
    over = cv2.subtract(frame, retoned(cv2.dilate(anchor, near), most))
    return grey_of(cv2.max(under, over))


def _likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of local structure, from −1 to 1, with what is clipped or near black in either left out."""
    x, y = (
        cv2.GaussianBlur(retoned(grey, table) / np.float32(255), (0, 0), 0.8)
        for grey, table in zip((first, second), common_table_pair(first, second), strict=True)
    )
    mean_x, mean_y, xx, yy, xy = (cv2.blur(plane, (11, 11)) for plane in (x, y, x * x, y * y, x * y))
    spreads = np.sqrt(((xx - mean_x**2) * (yy - mean_y**2)).clip(0))
    calm = 0.03**2 / 2
    return (xy - mean_x * mean_y + calm) / (spreads + calm)


def _dilated(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), _disc(radius)).view(bool)


def _closed(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, _disc(radius))


def _disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
