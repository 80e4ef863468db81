"""The one thing that the user most needs to be told."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from app.state.editing.editor import Editor
from app.state.editing.saver import Saver
from app.state.jobs.events import Event, on_any
from app.state.jobs.wording import one_line, sentence
from app.state.shoot.entry import Entry, MissingFile
from app.state.shoot.shoot import Shoot
from engine.adjust.edit import Edit
from engine.library.edits.record import DoubtfulEditError

Answers = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class Notice:
    text: str
    answers: Answers = field(compare=False)


class Notices:
    def __init__(self, shoot: Shoot, editor: Editor, saver: Saver) -> None:
        self.changed: Event[[]] = Event()
        self.file_wanted: Event[[MissingFile]] = Event()
        self._shoot, self._editor, self._saver = shoot, editor, saver
        self._told = self._lasting = ""
        self._dismissed: set[str] = set()
        shoot.replaced.connect(lambda: self.tell(""))
        shoot.replaced.connect(self._dismissed.clear)
        on_any(self.changed.emit, shoot.moved, shoot.updated, saver.troubled)

    def tell(self, text: str) -> None:
        self._told = text and sentence(text)
        self._dismissed.discard(self._told)
        self.changed.emit()

    def tell_until_dismissed(self, text: str) -> None:
        """Opening a folder does not clear it."""
        self._lasting = one_line(text)
        self.changed.emit()

    @property
    def current(self) -> Notice | None:
        if self._saver.troubles:
            return self._about_saving()
        entry = self._shoot.current
        told: list[tuple[str, Answers]] = [(self._lasting, {}), (self._told, {})]
        for text, answers in chain(told, self._about(entry) if entry else ()):
            if text and text not in self._dismissed:
                return Notice(text, {**answers, "Dismiss": partial(self._dismiss, text)})
        return None

    def _about(self, entry: Entry) -> Iterator[tuple[str, Answers]]:
        kept = "The edit is kept, and the photo is shown without"
        if entry.details and entry.details.problem:
            yield f"{entry.name}: {entry.details.problem}. {kept} it.", self._answers_to_doubt(entry)
        if entry.details and entry.details.foreign_sidecar:
            yield f"{entry.name} is not the picture that the edit beside it was saved for. {kept} it.", {}
        for missing in entry.missing_files:
            add = partial(self.file_wanted.emit, missing)
            yield f"{entry.name}: {missing.text}. {kept} that part.", {"Add its file…": add}
        if entry.drift:
            yield f"{entry.name} may not look as it did when it was edited: {entry.drift}.", {}

    def _answers_to_doubt(self, entry: Entry) -> Answers:
        if not _doubted_edit(entry):
            return {}
        return {
            "Apply anyway": lambda: self._apply_anyway([entry]),
            "Apply all anyway": lambda: self._apply_anyway(self._shoot.entries),
            "Start afresh": lambda: self._saver.overrule([entry]),
        }

    def _apply_anyway(self, entries: Sequence[Entry]) -> None:
        """What the user has set since then stays."""
        wanted = {entry: vars(edit) | entry.changes for entry in entries if (edit := _doubted_edit(entry))}
        self._editor.change("Apply anyway", wanted)
        self._saver.overrule(list(wanted))

    @property
    def _in_trouble(self) -> list[Entry]:
        return self._saver.undecided or list(self._saver.troubles)

    def _about_saving(self) -> Notice:
        saver, entries = self._saver, self._in_trouble
        others = f" and {len(entries) - 1} more" if len(entries) > 1 else ""
        text = f"Your edit of {entries[0].name}{others} is not saved: {saver.troubles[entries[0]].why}."
        discard = {"Discard mine": self._discard}
        if saver.undecided:
            anyway = {"Apply anyway": lambda: self._apply_anyway(entries)}
            answers: Answers = {"Save mine": saver.keep_mine, **discard}
            return Notice(text, {**anyway, **answers} if _doubted_edit(entries[0]) else answers)
        return Notice(f"{text} Flowlight keeps trying.", {"Try now": saver.flush, **discard})

    def _discard(self) -> None:
        self._editor.history.forget(set(entries := self._in_trouble))
        self._saver.drop_mine(entries)

    def _dismiss(self, text: str) -> None:
        self._dismissed.add(text)
        self._lasting = "" if text == self._lasting else self._lasting
        self.changed.emit()


def _doubted_edit(entry: Entry) -> Edit | None:
    problem = entry.details and entry.details.problem
    return problem.edit if isinstance(problem, DoubtfulEditError) else None
