"""Sets the exposure in stops from as shot."""

from dataclasses import replace
from functools import partial

from app.state.editing.editor import Editor
from app.state.jobs.workers import Job, Workers
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments
from engine.adjust.automatic import t_beyond


class Exposer:
    def __init__(self, workers: Workers, shoot: Shoot, editor: Editor, developments: Developments) -> None:
        self._workers, self._shoot, self._editor, self._developments = workers, shoot, editor, developments

    def set_stops(self, stops: float | None) -> None:
        """`None` is auto."""
        if not stops:
            self._editor.adjust("Exposure", {"t": None if stops is None else 0.0})
        elif (entry := self._shoot.current) and (development := self._developments.current):
            look = entry.look

            def apply(t: float) -> None:
                self._editor.change("Exposure", {entry: {"t": t}})

            work = partial(t_beyond.__wrapped__, 0.0, stops, lambda t: development.stops(replace(look, t=t)))
            self._workers.run(Job(work, apply, partial(self._shoot.fail, entry)))
