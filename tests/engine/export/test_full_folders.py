"""The work for each file does not grow with the folder. It is counted in names listed and tags read."""

import os
from collections import Counter

import pytest

from engine.export import listing, names
from engine.tools.watching.polling import FolderPoller
from tests.engine.tools.watching.conftest import own_data, rig  # noqa: F401 (fixtures)
from tests.engine.tools.watching.rig import shoot
from tests.support.exporting import PlainDeveloper, export

CROWD, PHOTOS = 5000, 100


@pytest.fixture
def work(monkeypatch):
    counts = Counter()

    def count(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda path: counts.update([(name, path)]) or real(path))

    count(listing, "list_names")
    count(names, "read_tags")
    return counts


def crowd(folder):
    folder.mkdir(exist_ok=True)
    for number in range(CROWD):
        (folder / f"Other {number}.TXT").touch()
    return folder


def shoots(folder):
    return [shoot(folder / f"{seed}.png", seed, size=(8, 8)) for seed in range(PHOTOS)]


def test_a_full_folder_is_listed_once_and_its_names_still_clash(tmp_path, work):
    (crowd(out := tmp_path / "out") / "0.JPG").write_text("mine")
    outcomes = export(shoots(tmp_path / "in"), out)
    assert [outcome.output.name for outcome in outcomes] == [
        "0 (2).jpg",
        *(f"{n}.jpg" for n in range(1, PHOTOS)),
    ]
    assert work["list_names", out] == 1 and (out / "0.JPG").read_text() == "mine"


def test_a_later_batch_sees_what_others_did_to_a_full_folder(tmp_path):
    first, second = (shoot(tmp_path / f"{name}.png", ord(name)) for name in "ab")
    (outcome,) = export([first], out := crowd(tmp_path / "out"))
    outcome.output.unlink()
    (out / "B.JPG").touch()
    os.utime(out, (0, 0))  # the clock may not have moved on
    assert [outcome.output.name for outcome in export([first, second], out)] == ["a.jpg", "b (2).jpg"]


def test_a_name_that_is_taken_behind_the_listings_back_is_not_overwritten(tmp_path):
    out = crowd(tmp_path / "out")
    developer = PlainDeveloper(lambda: (out / "a.jpg").write_text("mine"))
    (outcome,) = export([shoot(tmp_path / "a.png")], out, developer=developer, if_exists="overwrite")
    assert outcome.output.name == "a (2).jpg" and (out / "a.jpg").read_text() == "mine"


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("name", ["{name}", "same"])
def test_a_watch_does_not_start_afresh_for_each_batch(rig, work, monkeypatch, name, in_place):  # noqa: F811
    rig.out = crowd(rig.folder if in_place else rig.out)
    shoots(rig.folder)
    looks, look = [], FolderPoller.look
    monkeypatch.setattr(FolderPoller, "look", lambda self: looks.append(rig.now) or look(self))
    rig.start(name=name)
    rig.run(3)
    assert len(rig.written) == PHOTOS
    assert len(looks) == len(set(looks)) and work["list_names", rig.out] == 1
    assert sum(times for (what, _), times in work.items() if what == "read_tags") < 2 * PHOTOS
