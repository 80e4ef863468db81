"""One saved edit, and its form on disk (docs/edits.md)."""

import errno
import json
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from engine.adjust.edit import WHOLE, Edit, Lut
from engine.core.disk import open_file
from engine.files.identity.file_id import FileId
from engine.library.places import lut_copy_of

VERSION = 1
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

    t: float | None = None
    denoise: float | None = None
    weights: str | None = None


@dataclass(frozen=True)
class Place:
    """Where a photo was last seen. It is not in sidecars, which get shared, since paths are private."""

    path: Path
    folder: FileId | None
    noted: datetime
    sidecar: datetime | None  # when the sidecar that lay beside it was saved, be it this edit or not
    only_copy: bool = False  # no sidecar could be written
    unedited: bool = False  # its edit was dropped, or it is a copy that never had one


@dataclass(frozen=True)
class Record:
    edit: Edit
    basis: Basis
    saved: datetime  # also tells one save from another
    fingerprint: str
    file: FileId
    lineage: str  # the same in every edit of one photo, and not in its copies'
    picture: str | None = None
    orientation: int | None = None  # the file's, when it was edited
    place: Place | None = None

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
    photo: dict[str, Any] = {"fingerprint": record.fingerprint, **record.file._asdict()}
    photo |= {"picture": record.picture, "orientation": record.orientation, "lineage": record.lineage}
    if place := record.place:
        photo |= {
            "path": str(place.path),
            "folder": place.folder,
            "noted": place.noted.isoformat(),
            "sidecar": place.sidecar and place.sidecar.isoformat(),
            "has_sidecar": not place.only_copy,
            "unedited": place.unedited,
        }
    document = {
        "flowlight": VERSION,
        "saved": record.saved.isoformat(),
        "photo": photo,
        "edit": _settings_of(record.edit),
        "basis": vars(record.basis),
    }
    content = json.dumps(document).encode()  # which, unlike msgspec, takes a path that is not valid UTF-8
    return content if record.place else msgspec.json.format(content) + b"\n"


def _settings_of(edit: Edit) -> dict[str, Any]:
    """A release without LUTs refuses settings that it does not know, so they are written only when used."""
    settings = dict(vars(edit))
    if edit.lut:
        settings["lut"] = {"name": edit.lut.name, "digest": edit.lut.digest}
    else:
        del settings["lut"]
        if edit.lut_strength == Edit.lut_strength:
            del settings["lut_strength"]
    return settings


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
        if document["flowlight"] > VERSION or {*document["edit"]} - {field.name for field in fields(Edit)}:
            raise SavedEditError(f"its saved edit, {path.name}, needs a newer Flowlight")
        return _decode(document, is_note)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise SavedEditError(f"its saved edit, {path.name}, is damaged") from error


def _decode(document: dict[str, Any], is_note: bool) -> Record:
    photo, settings, basis = document["photo"], document["edit"], document.get("basis", {})
    t, denoise = (None if basis.get(name) is None else float(basis[name]) for name in ("t", "denoise"))
    if (lut := settings.get("lut")) is not None:
        lut = Lut(lut["name"], lut["digest"], lut_copy_of(lut["digest"]))
    if photo.get("orientation") not in (None, *range(1, 9)):
        raise ValueError("no such orientation")
    saved, file = _time(document["saved"]), FileId(int(photo.get("inode", 0)), int(photo.get("born", 0)))
    return Record(
        Edit(**settings | {"crop": tuple(settings.get("crop", WHOLE)), "lut": lut}),
        Basis(t, denoise, basis.get("weights")),
        saved,
        bytes.fromhex(photo["fingerprint"]).hex(),
        file,
        str(photo.get("lineage", file.inode)),
        photo.get("picture"),
        photo.get("orientation"),
        _decode_place(photo, document["saved"]) if is_note else None,
    )


def _decode_place(photo: dict[str, Any], saved: str) -> Place:
    sidecar = photo.get("sidecar", saved if photo["has_sidecar"] else photo.get("replaces"))
    return Place(
        Path(photo["path"]),
        FileId(*photo["folder"]) if photo.get("folder") else None,
        _time(photo.get("noted", saved)),
        sidecar and _time(sidecar),
        not photo["has_sidecar"],
        bool(photo.get("unedited")),
    )


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC)
