"""One saved edit, and its form on disk (docs/contributing/formats.md)."""

import errno
import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from engine.adjust.edit import ADJUSTMENTS, Edit, Pin
from engine.core.disk import open_file
from engine.files.identity.file_id import FileId
from engine.library.edits.migrations import REVISION, migrated
from engine.library.places import lut_copy_of
from engine.models.looks import LOOKS, current_look
from engine.models.meter.reading import Reading

Moment = Annotated[datetime, Meta(tz=True)]

VERSION = 2  # of the oldest reader that gets the right picture; `REVISION` counts every change of form
_LARGEST_FILE = 1 << 20


class SavedEditError(Exception):
    """A saved edit is damaged or from a newer release. The message is one line."""


class DoubtfulEditError(SavedEditError):
    """An edit knows its photo only by the whole file, and that has changed."""

    def __init__(self, name: str, edit: Edit) -> None:
        super().__init__(
            f"the file has changed since its edit, {name}, was saved, "
            "and may have new tags or be another photo"
        )
        self.edit = edit


@dataclass(frozen=True)
class Basis:
    """What the picture depended on besides the edit. `None` is not known, or not left to `auto`."""

    meter: dict[str, Annotated[float, Meta(ge=-2, le=2)]] | None = None  # its `Reading`, by name
    style: str = Edit.style  # for which that holds
    denoise: Annotated[float, Meta(ge=0, le=1)] | None = None
    denoised_at: tuple[float | None, float] = (None, 0.0)
    weights: str | None = None  # of a style of the user's
    look: int = field(default_factory=current_look)

    def __post_init__(self) -> None:
        Edit(**self._reading.settings if self._reading else {})  # refuses what is out of range

    @classmethod
    def of(cls, pin: Pin | None) -> "Basis":
        """What still holds when the settings change."""
        return cls(pin.reading and pin.reading._asdict(), pin.style, look=pin.look) if pin else cls()

    @classmethod
    def chosen(cls, edit: Edit, resolved: Edit, reading: Reading, weights: str | None) -> "Basis":
        """`resolved` is the edit with its autos filled in."""
        denoise = resolved.denoise if edit.denoise is None else None
        return cls(reading._asdict(), edit.style, denoise, resolved.lighting, weights, cls.of(edit.pin).look)

    @property
    def pin(self) -> Pin | None:
        """`None` where there is nothing to hold to."""
        if (self.look, self.meter, self.denoise) == (current_look(), None, None):
            return None
        return Pin(self.look, self._reading, self.style, self.denoise, self.denoised_at)

    @property
    def _reading(self) -> Reading | None:
        return Reading(**self.meter) if self.meter else None


@dataclass(frozen=True)
class Identity:
    """Which photo an edit is for."""

    fingerprint: str
    lineage: str  # the same in every edit of one photo, and not in its copies'
    picture: str | None = None
    inode: int = 0
    born: int = 0
    orientation: Annotated[int, Meta(ge=1, le=8)] | None = None  # the file's, when it was edited

    @property
    def file(self) -> FileId:
        return FileId(self.inode, self.born)


@dataclass(frozen=True)
class Place:
    """Where a photo was last seen. It is not in sidecars, which get shared, since paths are private."""

    path: Path
    noted: Moment
    folder: FileId | None = None
    sidecar: Moment | None = None  # when the sidecar that lay beside it was saved, be it this edit or not
    only_copy: bool = False  # no sidecar could be written
    unedited: bool = False  # its edit was dropped, or it is a copy that never had one


@dataclass(frozen=True)
class Record:
    edit: Edit  # with no pin, which comes from the basis
    basis: Basis
    saved: Moment  # also tells one save from another
    photo: Identity
    place: Place | None = None

    @property
    def pinned_edit(self) -> Edit:
        """A photo that has only a rating gets today's auto."""
        is_edited = not self.edit.looks_like(Edit())
        return replace(self.edit, pin=self.basis.pin) if is_edited else self.edit

    @property
    def is_unedited(self) -> bool:
        return bool(self.place and self.place.unedited)

    @property
    def is_only_copy(self) -> bool:
        return bool(self.place and self.place.only_copy)

    @property
    def sidecar_saved(self) -> datetime | None:
        return self.place.sidecar if self.place else None


def encode_record(record: Record) -> bytes:
    """A release refuses settings that it does not know, so only those that are in use are written."""
    settings = record.edit.changed()
    if lut := record.edit.lut:
        settings["lut"] = {"name": lut.name, "digest": lut.digest}
    document = {"flowlight": VERSION, "revision": REVISION, "saved": record.saved, "photo": record.photo}
    document |= {"edit": settings, "basis": record.basis}
    if not record.place:
        return msgspec.json.format(msgspec.json.encode(document)) + b"\n"
    # Unlike msgspec, `json` takes a path that is not valid UTF-8.
    return json.dumps(msgspec.to_builtins(document | {"place": record.place}, enc_hook=str)).encode()


def record_at(path: Path, *, is_note: bool = False) -> Record | None:
    """Only a note's place is read: a path in a stranger's sidecar is never opened."""
    try:
        with open_file(path) as file:
            content = file.read(_LARGEST_FILE)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
            return None
        raise SavedEditError(f"its saved edit, {path.name}, cannot be read: {error.strerror}") from error
    if is_note and not content:  # a power cut can empty one that only repeated a sidecar
        return None
    try:
        document = json.loads(content)
        if _is_too_new(document):
            raise SavedEditError(f"its saved edit, {path.name}, needs a newer Flowlight")
        return _decode(migrated(document), is_note)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise SavedEditError(f"its saved edit, {path.name}, is damaged") from error


def sound_record_at(path: Path, *, is_note: bool = False) -> Record | None:
    with suppress(SavedEditError):
        return record_at(path, is_note=is_note)
    return None


def _is_too_new(document: dict[str, Any]) -> bool:
    if document["flowlight"] > VERSION or document["edit"].keys() - ADJUSTMENTS.keys():
        return True
    return document.get("basis", {}).get("look", 1) not in LOOKS


def _decode(document: dict[str, Any], is_note: bool) -> Record:
    if (lut := document["edit"].get("lut")) is not None:
        lut["file"] = lut_copy_of(lut["digest"])
    document["edit"] = vars(Edit()) | document["edit"]  # msgspec would leave the defaults out of `vars`
    document["place"] = document["place"] if is_note else None
    return msgspec.convert(document, Record, dec_hook=lambda _, path: Path(path))
