"""One saved edit, and its form on disk (docs/edits.md)."""

import json
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from engine.edit import WHOLE, Edit, Lut
from engine.saved.disk import open_file
from engine.saved.places import lut_copy_of

VERSION = 1
_LARGEST_FILE = 1 << 20


class SavedEditError(Exception):
    """A saved edit is damaged or from a newer release. The message is one line."""


@dataclass(frozen=True)
class Basis:
    """What the picture depended on besides the edit. `None` is not known, or not left to `auto`."""

    t: float | None = None
    denoise: float | None = None
    weights: str | None = None


@dataclass(frozen=True)
class Record:
    edit: Edit
    basis: Basis
    fingerprint: str
    inode: int
    saved: datetime  # also tells one save from another
    photo: Path | None = None  # only in the data folder: a sidecar gets shared, and paths are private
    has_sidecar: bool = True
    replaces: datetime | None = None  # when the sidecar that it could not overwrite was saved


def encode_record(record: Record) -> bytes:
    photo: dict[str, Any] = {"fingerprint": record.fingerprint, "inode": record.inode}
    if record.photo:
        photo |= {"path": str(record.photo), "has_sidecar": record.has_sidecar}
    if record.replaces:
        photo["replaces"] = record.replaces.isoformat()
    document = {
        "flowlight": VERSION,
        "saved": record.saved.isoformat(),
        "photo": photo,
        "edit": _settings_of(record.edit),
        "basis": asdict(record.basis),
    }
    return json.dumps(document, indent=2).encode() + b"\n"


def _settings_of(edit: Edit) -> dict[str, Any]:
    """A release without LUTs refuses settings that it does not know, so they are written only when used."""
    settings = asdict(edit)
    if edit.lut:
        settings["lut"] = {"name": edit.lut.name, "digest": edit.lut.digest}
    else:
        del settings["lut"]
        if edit.lut_strength == Edit.lut_strength:
            del settings["lut_strength"]
    return settings


def read_record(path: Path) -> Record:
    with open_file(path) as file:
        content = file.read(_LARGEST_FILE)
    try:
        document = json.loads(content)
        if document["flowlight"] > VERSION or {*document["edit"]} - {field.name for field in fields(Edit)}:
            raise SavedEditError(f"its saved edit, {path.name}, needs a newer Flowlight")
        return _decode(document)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise SavedEditError(f"its saved edit, {path.name}, is damaged") from error


def _decode(document: dict[str, Any]) -> Record:
    photo, settings, basis = document["photo"], document["edit"], document.get("basis", {})
    t, denoise = (None if basis.get(name) is None else float(basis[name]) for name in ("t", "denoise"))
    if (lut := settings.get("lut")) is not None:
        lut = Lut(lut["name"], lut["digest"], lut_copy_of(lut["digest"]))
    return Record(
        Edit(**settings | {"crop": tuple(settings.get("crop", WHOLE)), "lut": lut}),
        Basis(t, denoise, basis.get("weights")),
        bytes.fromhex(photo["fingerprint"]).hex(),
        int(photo.get("inode", 0)),
        datetime.fromisoformat(document["saved"]).astimezone(UTC),
        Path(photo["path"]) if "path" in photo else None,
        bool(photo.get("has_sidecar", True)),
        datetime.fromisoformat(photo["replaces"]) if "replaces" in photo else None,
    )
