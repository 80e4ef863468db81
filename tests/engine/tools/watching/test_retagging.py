"""A keyword that another program writes makes no new photo, for an export or for a watch."""

import os
from contextlib import contextmanager

import pytest

from tests.engine.library.edits.test_following import retag, write
from tests.engine.tools.watching.rig import names
from tests.support.exporting import export

pytestmark = pytest.mark.parametrize("kind", ["jpg", "png", "webp", "avif", "heic", "dng"])


@contextmanager
def as_released():
    """0.3 knew every kind by its whole file."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.files.mark._KNOWN_BY_PICTURE", set())
        yield


@pytest.mark.parametrize(("if_exists", "status"), [("skip", "skipped"), ("overwrite", "exported")])
def test_an_export_is_its_photos_own_until_the_picture_changes(tmp_path, kind, if_exists, status):
    photo, out = write(tmp_path / f"a.{kind}"), tmp_path / "out"
    export([photo], out)
    assert export([retag(photo)], out, if_exists=if_exists)[0].status == status
    assert names(out) == ["a.jpg"]
    export([write(photo, seed=5)], out, if_exists=if_exists)
    assert names(out) == ["a (2).jpg", "a.jpg"]


def test_a_released_export_is_still_its_photos_own(tmp_path, kind):
    with as_released():
        export([photo := write(tmp_path / f"a.{kind}")], tmp_path / "out")
    assert export([photo], tmp_path / "out", if_exists="skip")[0].status == "skipped"


def test_a_watch_exports_a_new_picture_and_not_new_tags(rig, kind):
    photo = write(rig.folder / f"a.{kind}")
    rig.start(name="{sequence}")
    for change in (lambda path: path, retag, lambda path: write(path, seed=5)):
        change(photo)
        rig.run(150, step=10)
    assert rig.written == ["0001.jpg", "0002.jpg"]


def test_a_released_record_still_knows_its_photo(rig, kind):
    photo = write(rig.folder / f"a.{kind}")
    with as_released():
        rig.start(name="{sequence}")
        rig.run(150, step=10)
    (rig.out / "0001.jpg").rename(rig.folder / "finished.jpg")
    rig.start(name="{sequence}")
    for change in (lambda path: os.utime(path, (1e9, 1e9)), retag):
        change(photo)
        rig.run(150, step=10)
    assert rig.written == ["0001.jpg"]
