"""Finds the styles and LUTs that edits name and this computer cannot use, and notices when they are back."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from app.state.darkroom import Darkroom
from app.state.entry import Entry, Lack, Part
from app.state.shoot import Shoot
from app.state.wording import describe_error
from app.state.workers import Job, Lane, Workers
from engine.edit import STYLES, Edit, Lut


class Lacks:
    """Make it before whatever renders, so that an entry's look is put right before they hear of it."""

    def __init__(self, workers: Workers, shoot: Shoot, darkroom: Darkroom) -> None:
        self._shoot = shoot
        self._known: dict[Part, Lack | None] = {}
        self._due: dict[Part, object] = {}  # a token each: a check that was overtaken is made again
        self._doubted: set[Entry] = set()  # failed, and already checked for it
        self._lane = Lane(workers, self._jobs)
        shoot.updated.connect(self._follow)
        shoot.replaced.connect(self._forget)
        darkroom.changed.connect(self.look_again)

    def look_again(self) -> None:
        """A LUT that was sound is not read again, since that is slow."""
        for part, lack in self._known.items():
            if lack or isinstance(part, str):
                self._due[part] = object()
        self._due |= {part: object() for part in self._due}
        self._lane.wake()

    def _forget(self) -> None:
        self._known.clear()
        self._doubted.clear()
        self._follow(self._shoot.entries)

    def _follow(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            # A file may have gone since it was checked, and then the render is the first to know.
            if not entry.failure:
                self._doubted.discard(entry)
            elif entry not in self._doubted:
                self._doubted.add(entry)
                styles = (part for part in self._known if isinstance(part, str))  # it may have left one since
                self._due |= {part: object() for part in (*_parts_of(entry.edit), *styles)}
            for part in _parts_of(entry.edit):
                if part not in self._known:
                    self._due.setdefault(part, object())
            entry.lacks = self._lacks_of(entry)
        self._lane.wake()

    def _lacks_of(self, entry: Entry) -> tuple[Lack, ...]:
        return tuple(lack for part in _parts_of(entry.edit) if (lack := self._known.get(part)))

    def _jobs(self) -> Iterator[Job[Any]]:
        for part, token in self._due.items():
            take = partial(self._take, part, token)
            yield Job(partial(_check, part), take, partial(self._unreadable, part, token))

    def _unreadable(self, part: Part, token: object, why: str) -> None:
        self._take(part, token, Lack(part, "unreadable", why))

    def _take(self, part: Part, token: object, lack: Lack | None) -> None:
        if self._due[part] is not token:
            return
        del self._due[part]
        self._known[part] = lack
        changed = [
            entry
            for entry in self._shoot.entries
            if entry.lacks != self._lacks_of(entry) or (lack and entry.failure == lack.error)
        ]
        for entry in changed:
            entry.lacks = self._lacks_of(entry)
            if entry.details:
                entry.failure = ""  # if the photo is at fault too, it fails again
        if changed:
            self._shoot.touch(changed)


def _parts_of(edit: Edit) -> list[Part]:
    return [part for part in (edit.style, edit.lut) if part and part not in STYLES]


def _check(part: Part) -> Lack | None:
    from engine.luts.errors import LutError
    from engine.luts.grading import check_lut
    from engine.styles import StyleError, style_names, style_path

    try:
        if isinstance(part, Lut):
            check_lut(part)
        else:
            style_path(part)
    except (LutError, StyleError) as error:
        is_there = part.file.exists() if isinstance(part, Lut) else part in style_names()
        why = describe_error(error)
        state = "missing" if not is_there else "too new" if why.endswith("newer Flowlight") else "damaged"
        return Lack(part, state, why)
    return None
