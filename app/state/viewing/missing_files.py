"""Finds the styles and LUTs that edits name and this computer cannot use, and notices when they are back."""

from collections.abc import Sequence
from functools import partial

from app.state.jobs.wording import describe_error
from app.state.jobs.workers import Job, Jobs, Lane, Workers
from app.state.shoot.entry import Entry, MissingFile, Part
from app.state.shoot.shoot import Shoot
from app.state.viewing.engine_loader import EngineLoader
from engine.adjust.edit import STYLES, Edit, Lut
from engine.core.errors import LutError
from engine.library.styles import StyleError, style_names, style_path


class MissingFiles:
    """Make it before whatever renders, so that an entry's look is put right before they hear of it."""

    def __init__(self, workers: Workers, shoot: Shoot, loader: EngineLoader) -> None:
        self._shoot = shoot
        self._known: dict[Part, MissingFile | None] = {}
        self._due: dict[Part, object] = {}  # a token each: a check that was overtaken is made again
        self._failed: set[Entry] = set()  # whose styles and LUTs have been checked again since
        self._lane = Lane(workers, self._jobs)
        shoot.updated.connect(self._follow)
        shoot.replaced.connect(self._forget)
        loader.changed.connect(self.look_again)

    def look_again(self) -> None:
        """A LUT that was sound is not read again, since that is slow."""
        for part, missing in self._known.items():
            if missing or isinstance(part, str):
                self._due[part] = object()
        self._due |= {part: object() for part in self._due}
        self._lane.wake()

    def _forget(self) -> None:
        self._known.clear()
        self._failed.clear()
        self._follow(self._shoot.entries)

    def _follow(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            # A file may have gone since it was checked, and then the render is the first to know.
            if not entry.failure:
                self._failed.discard(entry)
            elif entry not in self._failed:
                self._failed.add(entry)
                styles = (part for part in self._known if isinstance(part, str))  # it may have left one since
                self._due |= {part: object() for part in (*_parts_of(entry.edit), *styles)}
            for part in _parts_of(entry.edit):
                if part not in self._known:
                    self._due.setdefault(part, object())
            entry.missing_files = self._missing_from(entry)
        self._lane.wake()

    def _missing_from(self, entry: Entry) -> tuple[MissingFile, ...]:
        return tuple(missing for part in _parts_of(entry.edit) if (missing := self._known.get(part)))

    def _jobs(self) -> Jobs:
        for part, token in self._due.items():
            take = partial(self._take, part, token)
            yield Job(partial(missing_file, part), take, partial(self._unreadable, part, token))

    def _unreadable(self, part: Part, token: object, why: str) -> None:
        self._take(part, token, MissingFile(part, "unreadable", why))

    def _take(self, part: Part, token: object, missing: MissingFile | None) -> None:
        if self._due[part] is not token:
            return
        del self._due[part]
        self._known[part] = missing
        changed = [
            entry
            for entry in self._shoot.entries
            if entry.missing_files != self._missing_from(entry)
            or (missing and entry.failure == missing.error)
        ]
        for entry in changed:
            entry.missing_files = self._missing_from(entry)
            if entry.details:
                entry.failure = ""  # if the photo is at fault too, it fails again
        if changed:
            self._shoot.touch(changed)


def _parts_of(edit: Edit) -> list[Part]:
    return [part for part in (edit.style, edit.lut) if part and part not in STYLES]


def missing_file(part: Part) -> MissingFile | None:
    from engine.library.luts.grading import check_lut

    try:
        if isinstance(part, Lut):
            check_lut(part)
        else:
            style_path(part)
    except (LutError, StyleError) as error:
        is_there = part.file.exists() if isinstance(part, Lut) else part in style_names()
        why = describe_error(error)
        state = "missing" if not is_there else "too new" if why.endswith("newer Flowlight") else "damaged"
        return MissingFile(part, state, why)
    return None
