"""A saved edit keeps its picture when the automatic edit changes."""

import hashlib
import shutil
from pathlib import Path

import pytest

from engine.adjust.edit import Edit
from engine.files.read import read_photo
from engine.library.weights import shipped_path
from engine.models.looks import LOOKS
from tests.engine.pictures import darkened, noisy
from tests.reference.pictures import landscape
from tests.support.commands import run
from tests.support.edits import save
from tests.support.pictures import difference, write_picture
from tests.support.shared import shared

# A look that has been released never changes. Better weights are a new one, in new files.
RELEASED = {1: "207b3fc7878e315a", 2: "6752191db9b9f505"}


def improve_auto(monkeypatch):
    """Other weights, and another bound on noise."""
    swapped = {"natural": "underwater-1", "underwater": "natural-1"}
    monkeypatch.setitem(LOOKS, max(LOOKS) + 1, LOOKS[1]._replace(styles=swapped, unseen_noise=[99, 99]))


def exported(folder, name, *options):
    assert run("export", folder, "-o", name, "--format", "png", "--long-edge", 128, *options)[0] == 0
    return {path.stem: read_photo(path).pixels for path in Path(name).iterdir()}


@pytest.mark.parametrize("version", LOOKS)
def test_a_looks_weights_never_change(version):
    files = [*LOOKS[version].networks.values(), *LOOKS[version].styles.values()]
    digest = hashlib.sha256(b"".join(shipped_path(name).read_bytes() for name in files))
    assert digest.hexdigest()[:16] == RELEASED[version]


def test_an_edited_photo_keeps_its_picture_and_the_rest_get_the_new_auto(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("reference", "matched", "rated")):
        write_picture(Path(f"shoot/{name}.png"), noisy(darkened(landscape(), 0.15 + seed / 50), 3))
    assert run("match", "shoot/reference.png", "shoot/matched.png")[0] == 0
    save(Path("shoot/rated.png"), Edit(rating=3))
    before = exported("shoot", "before")
    improve_auto(monkeypatch)
    after, updated = exported("shoot", "after"), exported("shoot", "updated", "--current-auto")
    assert difference(after["matched"], before["matched"]) < 0.1
    for changed in (after["reference"], after["rated"]):
        assert difference(changed, before["reference"]) > 10
    assert difference(updated["matched"], before["matched"]) > 3


@pytest.mark.parametrize("photo", ["frame", "dark", "colour"])
def test_the_releases_edits_keep_their_weights_and_what_auto_chose(tmp_path, monkeypatch, photo):
    monkeypatch.chdir(tmp_path)
    Path("shoot").mkdir()
    for name in (f"{photo}.jpg", f"{photo}.jpg.flowlight"):
        shutil.copyfile(shared(f"released/0.3.0/photos/{name}"), f"shoot/{name}")
    before = exported("shoot", "before")[photo]
    improve_auto(monkeypatch)
    assert difference(exported("shoot", "after")[photo], before) == 0
