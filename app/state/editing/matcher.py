"""Brings the selection into line with the photo that it began from, in the background, as one undo step."""

from __future__ import annotations

import threading
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from app.state.editing.editor import Editor
from app.state.jobs.events import Event
from app.state.jobs.tasks import Task, Tell
from app.state.jobs.wording import one_line, photo_count
from app.state.jobs.workers import Workers, result_or_error
from app.state.shoot import reading
from app.state.shoot.entry import Changes, Entry
from app.state.shoot.shoot import Shoot
from app.state.viewing.developments import Developments, open_development
from app.state.viewing.engine_loader import EngineLoader

if TYPE_CHECKING:
    from engine.adjust.edit import Edit
    from engine.develop.developer import Developer
    from engine.develop.development import Development
    from engine.tools.matching.reference import Match

Frame = tuple[Entry, "Development | None"]  # a copy of the entry, and its photo if that is open


@dataclass(frozen=True)
class Matched:
    summary: str
    notes: list[str]  # a line for each photo that fell short, was another scene, or was not matched


class Matcher:
    def __init__(
        self, workers: Workers, shoot: Shoot, editor: Editor, loader: EngineLoader, developments: Developments
    ) -> None:
        self.task = Task(workers, "matching")
        self.finished: Event[[Matched]] = Event()
        self.refused: Event[[str]] = Event()
        self._shoot, self._editor, self._loader, self._developments = shoot, editor, loader, developments
        shoot.replaced.connect(self.task.cancel)

    @property
    def reference(self) -> Entry | None:
        return self._shoot.anchor if len(self._shoot.selected) > 1 else None

    @property
    def can_start(self) -> bool:
        entry, ready = self.reference, self._loader.developer and not self.task.running
        return bool(ready and entry and not entry.failure)

    def start(self) -> None:
        reference, developer = self.reference, self._loader.developer
        assert reference and developer
        others = {entry: _settings(entry) for entry in self._shoot.selection if entry is not reference}
        frames = [(replace(entry), self._developments.of(entry)) for entry in (reference, *others)]
        self.task.start(
            partial(_match_all, developer, frames),
            partial(self._apply, reference, others),
            lambda why: self.refused.emit(f"Nothing can be matched to {reference.name}: {why}"),
        )

    def _apply(self, reference: Entry, others: dict[Entry, Changes], results: list[Match | str]) -> None:
        if self.task.cancelled:
            self.finished.emit(Matched("Matching was cancelled, and changed nothing.", []))
            return
        still_open, wanted, notes = set(self._shoot.entries), {}, []
        for (entry, before), result in zip(others.items(), results, strict=True):
            if entry not in still_open or _settings(entry) != before:
                notes.append(f"{entry.name}: not matched, since it was changed meanwhile")
            elif isinstance(result, str):
                notes.append(f"{entry.name}: not matched: {result}")
            else:
                wanted[entry] = dict(result.changes)
                if remarks := result.notes:
                    notes.append(f"{entry.name}: {'; '.join(remarks)}")
        self._editor.change("Match", wanted)
        some = f"{len(wanted):,} of " if len(wanted) < len(others) else ""
        summary = f"Matched {some}{photo_count(len(others))} to {reference.name}."
        self.finished.emit(Matched(summary, list(map(one_line, notes))))


def _settings(entry: Entry) -> Changes:
    return {name: value for name, value in entry.changes.items() if name != "rating"}


def _match_all(
    developer: Developer, frames: list[Frame], tell: Tell, cancel: threading.Event
) -> list[Match | str]:
    from engine.tools.matching.reference import Reference

    def opened(entry: Entry, development: Development | None) -> tuple[Development, Edit]:
        edit = reading.checked_edit(entry)
        return development or open_development(developer, entry), edit

    reference, total = Reference(*opened(*frames.pop(0))), len(frames)
    results: list[Match | str] = []
    while frames and not cancel.is_set():
        tell(f"Matching {len(results) + 1:,} of {total:,}", len(results) / total)
        # Popped, so that its pixels can go.
        results.append(result_or_error(lambda: reference.match(*opened(*frames.pop(0)))))
    return results
