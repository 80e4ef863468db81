"""Fitting an edit to a photo that has been turned by its tag."""

from dataclasses import replace

from engine.adjust.edit import Edit
from engine.core.orientation import MATRICES, combined, of_quarter_turns


def reoriented(edit: Edit, before: int, now: int) -> Edit:
    """For a photo that another program has turned since it was edited.

    That turn is the newer, so it replaces the edit's own, and the crop keeps the same part of the picture.
    Perspective works only up and down, so a photo that has some is never left on its side.
    """
    if before == now:
        return edit
    shown = combined(before, of_quarter_turns(edit.quarter_turns))
    undone = {6: 8, 8: 6}.get(shown, shown)
    moves = {turns: MATRICES[combined(undone, combined(now, of_quarter_turns(turns)))] for turns in range(4)}
    is_on_its_side = moves[0][3] == 0
    turns = next(n for n, move in moves.items() if move[3] == 1) if edit.perspective and is_on_its_side else 0
    a, b, c, d = moves[turns]
    corners = [(x - 0.5, y - 0.5) for x, y in (edit.crop[:2], edit.crop[2:])]
    left, right = sorted(round(a * x + b * y + 0.5, 12) for x, y in corners)
    top, bottom = sorted(round(c * x + d * y + 0.5, 12) for x, y in corners)
    return replace(
        edit,
        quarter_turns=turns,
        crop=(left, top, right, bottom),
        straighten=edit.straighten * (a * d - b * c) + 0.0,
        perspective=edit.perspective * d + 0.0,
    )
