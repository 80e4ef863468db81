"""One photo of the shoot, and what is known of it so far."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.state.jobs.wording import one_line
from engine.adjust.automatic import with_offset
from engine.adjust.edit import REJECTED, Edit, Lut
from engine.library.edits.record import Basis
from engine.models.meter.reading import Reading

if TYPE_CHECKING:
    from engine.files.metadata.facts import Facts
    from engine.files.scan import Source
    from engine.library.edits.opening import Details

Changes = dict[str, Any]  # fields of an Edit, by name
Part = str | Lut  # what an edit names and does not hold: a style or a LUT


@dataclass(frozen=True)
class MissingFile:
    """A part that this computer cannot use."""

    part: Part
    state: str  # such as "missing" or "damaged"
    error: str  # what a render with it fails with

    @property
    def text(self) -> str:
        what = f"style “{self.part}”" if isinstance(self.part, str) else f"LUT “{self.part.name}”"
        state = "from a newer Flowlight" if self.state == "too new" else self.state
        return one_line(f"the {what} is {state}")


@dataclass(eq=False)
class Entry:
    source: Source
    details: Details | None = None
    # Kept apart from the opening edit, so that a rating given before that is read does not wipe it.
    changes: Changes = field(default_factory=dict)
    edit: Edit = field(default_factory=Edit)
    basis: Basis = field(default_factory=Basis)
    reading: Reading | None = None  # the meter's, once the photo has been analysed
    offset_t: float | None = None  # where the exposure's offset led, when it was last measured
    failure: str = ""  # why it cannot be shown
    drift: str = ""  # why it no longer looks as it did when it was saved
    missing_files: tuple[MissingFile, ...] = ()

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def name(self) -> str:
        """`DSC_0001.NEF + JPG` for a pair."""
        return one_line(self.path.name + (f" + {self.source.twin.suffix[1:]}" if self.source.twin else ""))

    @property
    def facts(self) -> Facts | None:
        return self.details.facts if self.details else None

    @property
    def rating(self) -> int:
        if self.edit.rating is not None:
            return self.edit.rating
        return (self.facts.rating or 0) if self.facts else 0

    @property
    def rejected(self) -> bool:
        return self.rating == REJECTED

    @property
    def look(self) -> Edit:
        """What is shown: the part of the edit that changes the picture, less a style or LUT that it lacks."""
        look = self._whole_look
        for missing in self.missing_files:
            if missing.part == look.style:
                look = replace(look, style=Edit.style, amount=0.0)
            elif missing.part == look.lut:
                look = replace(look, lut=None)
        return look

    @property
    def _whole_look(self) -> Edit:
        return self.edit if self.edit.rating is None else replace(self.edit, rating=None)

    @property
    def unedited(self) -> Edit:
        return self.details.unedited if self.details else Edit()

    @property
    def edited(self) -> bool:
        return not self.edit.looks_like(self.unedited)

    def metered(self, name: str) -> float | None:
        """What the meter gives this slider, with its offset, be it on auto or not."""
        if not self.reading:
            return None
        value: float = getattr(self.reading, name)
        if name != "t":
            return with_offset(self.edit, name, self.look.amount * value)
        return self.offset_t if self.edit.t_offset and self.offset_t is not None else value

    def take_details(self, details: Details) -> None:
        self.details = details
        self.edit = replace(details.opening, **self.changes)
        self.basis = details.basis if self.changes.keys() <= {"rating"} else Basis.of(self.edit.pin)

    def take_changes(self, changes: Changes) -> None:
        before = self._whole_look
        self.edit = replace(self.details.opening if self.details else Edit(), **changes)
        self.changes = changes
        if self._whole_look != before:
            self.basis, self.drift = Basis.of(self.edit.pin), ""
            if self.details and changes.keys() <= {"rating"}:  # all was undone
                self.basis = self.details.basis
