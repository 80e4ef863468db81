"""Making a bracket's frames show what its middle frame shows."""

from collections.abc import Callable

import numpy as np

from engine.fusion.alignment import aligned, find_motion, mirrored_edges
from engine.fusion.ghosts import GHOST_EDGE, find_ghosts, is_usable, paint_over, painting_tables
from engine.fusion.tones import halved_to


def steady(
    frames: list[np.ndarray],
    middle: int,
    *,
    align: bool = True,
    deghost: bool = True,
    checkpoint: Callable[[], None] = lambda: None,
) -> None:
    """Replaces frames in the list, which runs from dark to bright, so that no second stack is held.

    Each follows its neighbour on the middle's side, which has lost less of the scene than the middle has.
    """
    outwards = [(index + 1, index) for index in reversed(range(middle))]
    outwards += [(index - 1, index) for index in range(middle + 1, len(frames))]
    for anchor, index in outwards if align or deghost else ():
        checkpoint()
        frames[index] = _steadied(frames[anchor], frames[index], align, deghost)


def _steadied(anchor: np.ndarray, frame: np.ndarray, align: bool, deghost: bool) -> np.ndarray:
    motion = find_motion(anchor, frame) if align else np.eye(3)
    moved = aligned(frame, motion)
    (small_anchor, factor), (small, _) = halved_to(anchor, GHOST_EDGE), halved_to(moved, GHOST_EDGE)
    wrong = mirrored_edges(motion, small.shape, factor) & is_usable(small_anchor)
    if deghost:
        wrong |= find_ghosts(small_anchor, small)
    if not wrong.any():
        return moved
    same = ~wrong if wrong.mean() < 0.9 else np.ones_like(wrong)
    tables = painting_tables(small_anchor[same], small[same])
    moved = frame.copy() if moved is frame else moved
    paint_over(moved, anchor, tables, wrong)
    return moved
