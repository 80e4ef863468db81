"""Sets warmth and tint so that a chosen spot comes out grey."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from app.state.editing.editor import Editor
from app.state.jobs.events import Event
from app.state.jobs.workers import Job, Workers
from app.state.shoot.entry import Changes, Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments
from app.state.viewing.view import View
from app.state.viewing.viewport import Point
from engine.adjust.edit import GRADE_FIELDS, Edit
from engine.adjust.manual import balance_giving, gains_at
from engine.core.view import Size

if TYPE_CHECKING:
    from engine.develop.development import Development

SPOT = 16  # pixels across, at the scale on screen
ROUNDS = 10
STEP = 1.4  # 2.2 would mend it in one round, were it not for the contrast that comes after


class SpotError(Exception):
    """The spot says nothing of the light's colour."""


class Picker:
    def __init__(
        self, workers: Workers, shoot: Shoot, view: View, editor: Editor, developments: Developments
    ) -> None:
        self.refused: Event[[str]] = Event()
        self._workers, self._shoot, self._view = workers, shoot, view
        self._editor, self._developments = editor, developments

    def pick(self, share: Point, size: Size) -> None:
        """`share` is a point of the frame, which is shown at `size`."""
        if (entry := self._shoot.current) and (development := self._developments.current):
            work = partial(balance_for, development, entry.look, size, share)
            self._workers.run(Job(work, partial(self._apply, entry), self.refused.emit))

    def _apply(self, entry: Entry, balance: Changes) -> None:
        if entry is self._shoot.current:
            self._editor.adjust("White balance", balance)
            self._view.set(tool=None)


def balance_for(development: Development, edit: Edit, size: Size, share: Point) -> Changes:
    """The look and the film curve come after white balance, so it closes in over a few rounds."""
    width, height = min(SPOT, size[0]), min(SPOT, size[1])
    x = min(max(round(share[0] * size[0] - width / 2), 0), size[0] - width)
    y = min(max(round(share[1] * size[1] - height / 2), 0), size[1] - height)
    balance = 0.0, 0.0  # a strong balance fades out near white, so a bright spot would answer slowly
    for turn in range(ROUNDS):
        trial = replace(edit.without(GRADE_FIELDS), warmth=balance[0], tint=balance[1], lut=edit.lut)
        colour = development.render(trial, size=size, region=(x, y, width, height), draft=True).mean((0, 1))
        if not turn and (colour.max() < 8 or colour.min() > 250):
            raise SpotError("that spot is pure black or white; pick something grey")
        balance = balance_giving(gains_at(*balance) / colour.clip(colour.max() / 2) ** STEP)
    if max(map(abs, balance)) == 1:
        raise SpotError("that spot is too colourful to be made grey; pick a paler one")
    return {"warmth": round(balance[0], 3), "tint": round(balance[1], 3)}
