"""Saving an edit as a window that has just read the photo would."""

import json
import shutil

from engine.saved.lookup import find_record
from engine.saved.photo_file import identify
from engine.saved.places import sidecar_of
from engine.saved.record import Basis
from engine.saved.store import save_edit


def save(path, edit):
    photo = identify(path)
    return save_edit(photo, edit, Basis(), seen=find_record(photo))


def as_released(path, data_folder):
    """Leaves only what 0.3.0 wrote in the photo's sidecar, and returns that."""
    document = json.loads(sidecar_of(path).read_text())
    document["photo"] = {name: document["photo"][name] for name in ("fingerprint", "inode")}
    sidecar_of(path).write_text(text := json.dumps(document))
    shutil.rmtree(data_folder, ignore_errors=True)
    return text
