"""Turning and mirroring an edit's frame, so that it keeps the same part of the picture."""

from dataclasses import replace
from typing import Any

from engine.adjust.edit import Edit
from engine.adjust.settings.frame.flip import FLIPS
from engine.core.orientation import MATRICES, Matrix, combined, of_quarter_turns

_FLIP_NAMES = {signs: name for name, signs in FLIPS.items()}


def turned(edit: Edit, turns: int) -> dict[str, Any]:
    """The settings that turn the finished picture clockwise."""
    flip = _FLIP_NAMES[FLIPS[edit.flip][::-1]] if turns % 2 else edit.flip
    whole = {"quarter_turns": (edit.quarter_turns + turns) % 4, "flip": flip}
    return whole | _moved(edit, MATRICES[of_quarter_turns(turns)])


def flipped(edit: Edit, flip: str) -> dict[str, Any]:
    """The settings that mirror the finished picture."""
    (x, y), (old_x, old_y) = FLIPS[flip], FLIPS[edit.flip]
    return {"flip": _FLIP_NAMES[x * old_x, y * old_y]} | _moved(edit, (x, 0, 0, y))


def reframed(edit: Edit, changes: dict[str, Any]) -> dict[str, Any]:
    """With a new flip, the rest of the frame follows, unless the changes set that too."""
    if changes.get("flip") not in FLIPS.keys() - {edit.flip}:
        return changes
    return flipped(edit, flipped(edit, changes["flip"])["flip"]) | changes


def reoriented(edit: Edit, before: int, now: int) -> Edit:
    """For a photo that another program has turned since it was edited.

    That turn is the newer, so it replaces the edit's own, and the crop keeps the same part of the picture.
    A photo whose verticals were corrected stood upright already, so it is never left on its side.
    """
    if before == now:
        return edit
    shown = combined(before, of_quarter_turns(edit.quarter_turns))
    undone = {6: 8, 8: 6}.get(shown, shown)
    moves = {turns: MATRICES[combined(undone, combined(now, of_quarter_turns(turns)))] for turns in range(4)}
    is_on_its_side = moves[0][3] == 0
    turns = next(n for n, move in moves.items() if move[3] == 1) if edit.perspective and is_on_its_side else 0
    (a, b, c, d), (x, y) = moves[turns], FLIPS[edit.flip]
    return replace(edit, quarter_turns=turns, **_moved(edit, (a, b * x * y, c * x * y, d)))


def _moved(edit: Edit, move: Matrix) -> dict[str, Any]:
    a, b, c, d = move
    corners = [(x - 0.5, y - 0.5) for x, y in (edit.crop[:2], edit.crop[2:])]
    left, right = sorted(round(a * x + b * y + 0.5, 12) for x, y in corners)
    top, bottom = sorted(round(c * x + d * y + 0.5, 12) for x, y in corners)
    return {
        "crop": (left, top, right, bottom),
        "straighten": edit.straighten * (a * d - b * c) + 0.0,
        "horizontal": a * edit.horizontal + b * edit.perspective + 0.0,
        "perspective": c * edit.horizontal + d * edit.perspective + 0.0,
    }
