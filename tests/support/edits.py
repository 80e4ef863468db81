"""Saving an edit as a window that has just read the photo would."""

import json
import shutil

from engine.library.edits.lookup import find_record
from engine.library.edits.photo_file import identify
from engine.library.edits.record import Basis
from engine.library.edits.store import save_edit
from engine.library.places import sidecar_of


def save(path, edit):
    photo = identify(path)
    return save_edit(photo, edit, Basis(), seen=find_record(photo))


def saved_edit(path):
    record = find_record(identify(path))
    return record.edit if record else None


def as_released(path, data_folder):
    """Leaves only what 0.3.0 wrote in the photo's sidecar, and returns that."""
    document = json.loads(sidecar_of(path).read_text())
    document["photo"] = {name: document["photo"][name] for name in ("fingerprint", "inode")}
    del document["revision"]
    document |= {"flowlight": 1, "basis": {}}
    sidecar_of(path).write_text(text := json.dumps(document))
    shutil.rmtree(data_folder, ignore_errors=True)
    return text
