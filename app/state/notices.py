"""The one thing that the user most needs to be told."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from app.state.editor import Editor
from app.state.entry import Entry, Lack
from app.state.events import Event, on_any
from app.state.saver import Saver
from app.state.shoot import Shoot
from app.state.wording import sentence


@dataclass(frozen=True)
class Notice:
    text: str
    answers: dict[str, Callable[[], object]] = field(compare=False)


class Notices:
    def __init__(self, shoot: Shoot, editor: Editor, saver: Saver) -> None:
        self.changed: Event[[]] = Event()
        self.file_wanted: Event[[Lack]] = Event()
        self._shoot, self._editor, self._saver = shoot, editor, saver
        self._told = ""
        self._dismissed: set[str] = set()
        shoot.replaced.connect(lambda: self.tell(""))
        shoot.replaced.connect(self._dismissed.clear)
        on_any(self.changed.emit, shoot.moved, shoot.updated, saver.troubled)

    def tell(self, text: str) -> None:
        self._told = text and sentence(text)
        self._dismissed.discard(self._told)
        self.changed.emit()

    @property
    def current(self) -> Notice | None:
        if self._saver.troubles:
            return self._about_saving()
        entry, texts = self._shoot.current, [self._told]
        if entry and entry.details and entry.details.problem:
            texts.append(
                f"{entry.name}: {entry.details.problem}. The file is kept, and the photo is shown without it."
            )
        if entry and entry.details and entry.details.foreign_sidecar:
            texts.append(
                f"{entry.name} is not the picture that the edit beside it was saved for. "
                "That edit is kept, and the photo is shown without it."
            )
        lacks = {_about(entry, lack): lack for lack in entry.lacks} if entry else {}
        texts += lacks
        if entry and entry.drift:
            texts.append(f"{entry.name} may not look as it did when it was edited: {entry.drift}.")
        text = next((text for text in texts if text and text not in self._dismissed), None)
        if not text:
            return None
        mend = {"Add its file…": partial(self.file_wanted.emit, lacks[text])} if text in lacks else {}
        return Notice(text, {**mend, "Dismiss": lambda: self._dismiss(text)})

    @property
    def _in_trouble(self) -> list[Entry]:
        return self._saver.undecided or list(self._saver.troubles)

    def _about_saving(self) -> Notice:
        saver, entries = self._saver, self._in_trouble
        others = f" and {len(entries) - 1} more" if len(entries) > 1 else ""
        text = f"Your edit of {entries[0].name}{others} is not saved: {saver.troubles[entries[0]].why}."
        discard = {"Discard mine": self._discard}
        if saver.undecided:
            return Notice(text, {"Save mine": saver.keep_mine, **discard})
        return Notice(f"{text} Flowlight keeps trying.", {"Try now": saver.flush, **discard})

    def _discard(self) -> None:
        self._editor.history.forget(set(entries := self._in_trouble))
        self._saver.drop_mine(entries)

    def _dismiss(self, text: str) -> None:
        self._dismissed.add(text)
        self.changed.emit()


def _about(entry: Entry, lack: Lack) -> str:
    return f"{entry.name}: {lack.text}. The edit is kept, and the photo is shown without that part."
