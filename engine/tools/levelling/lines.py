"""The straight lines in a photo, and which of them were plumb or level in the scene."""

import cv2
import numpy as np

Lines = np.ndarray  # (N, 2, 2): the x and y of each one's two ends

_MOST_LINES = 400
_ROLLS = np.radians(np.arange(-15, 15.01, 0.2))
_APART = np.radians(1.5)  # a roll this far from the best is its rival
_WIDEST = 0.6  # the tangent of the most that a line may lean
_FITS = 1.5  # times its doubt, for a line to count as pointing somewhere

# From here on, lengths are shares of the long edge.
_SHORTEST = 0.02
_LEANS = np.arange(-0.8, 0.801, 0.025)  # one over the distance at which verticals meet
_PLUMB_LEAD, _PLUMB_RIVAL = 0.35, 0.75  # the winner's least lead, and its rival's largest share
_SPREAD = 0.1  # verticals that stand closer together say little of where they meet
_HORIZON, _HORIZON_RIVAL = 0.45, 0.5  # its least length, and its rival's largest share
_HORIZON_DEPTH = 0.004  # how far its pieces may stray


def find_lines(picture: np.ndarray) -> Lines:
    """The longest in an sRGB picture, in its pixels."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    lit = cv2.convertScaleAbs(grey, alpha=255 / max(float(np.quantile(grey, 0.99)), 16))
    found = cv2.createLineSegmentDetector().detect(lit)[0]
    lines = np.zeros((0, 2, 2)) if found is None else found.reshape(-1, 2, 2).astype(float) + 0.5
    lengths = lengths_of(lines) / max(grey.shape)
    return lines[np.argsort(-lengths)[: min(_MOST_LINES, (lengths > _SHORTEST).sum())]]


def lengths_of(lines: Lines) -> np.ndarray:
    return np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1)


def plumb_among(lines: Lines) -> list[int]:
    """`lines` lie about the picture's centre. Each votes, by its length, for where verticals meet."""
    steep, misses = _misses(lines, _LEANS)
    votes = np.exp(-0.5 * misses**2) @ lengths_of(lines[steep]) * np.exp(-0.5 * _LEANS**2)
    winner, best, rival = _count(votes)
    if best - rival < _PLUMB_LEAD or rival > _PLUMB_RIVAL * best:
        return []
    chosen = steep[misses[winner] < _FITS]
    return chosen.tolist() if len(chosen) and lines[chosen, :, 0].std() > _SPREAD else []


def horizon_among(lines: Lines) -> list[int]:
    """The pieces of one long line. Short ones, or several at odds, are more often receding than tilted."""
    flat, misses = _misses(lines[..., ::-1] * [1, -1], np.zeros(1))
    if not len(flat):
        return []
    heights = np.stack([-np.sin(_ROLLS), np.cos(_ROLLS)], 1) @ lines[flat].mean(1).T
    in_line = (abs(heights[..., None] - heights[:, None]) < _HORIZON_DEPTH) & (misses < _FITS)
    winner, best, rival = _count(in_line @ lengths_of(lines[flat]))
    return flat[in_line[winner]].tolist() if best > _HORIZON and rival < _HORIZON_RIVAL * best else []


def _misses(lines: Lines, leans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which lines are steep, and (rolls, leans, those): how far each points from where verticals meet."""
    lengths, way = lengths_of(lines), lines[:, 1] - lines[:, 0]
    steep = np.flatnonzero(abs(way[:, 0]) < _WIDEST * abs(way[:, 1]))
    (x, y), (across, down) = lines[steep].mean(1).T, way[steep].T / lengths[steep]
    to_x = np.sin(_ROLLS)[:, None, None] - leans[:, None] * x
    to_y = -np.cos(_ROLLS)[:, None, None] - leans[:, None] * y
    doubt = 0.006 + 0.0002 / lengths[steep]  # a short line's angle is less sure
    return steep, abs(across * to_y - down * to_x) / np.hypot(to_x, to_y) / doubt


def _count(votes: np.ndarray) -> tuple[tuple[np.intp, ...], float, float]:
    """Of votes by roll and one other thing: the winner, its votes, and those of the best at another roll."""
    winner = np.unravel_index(votes.argmax(), votes.shape)
    return winner, votes[winner], votes[abs(_ROLLS - _ROLLS[winner[0]]) > _APART].max()
