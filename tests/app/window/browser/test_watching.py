"""Photos join the shoot as they arrive."""

import os
import shutil

import pytest

from engine.tools.watching import arrivals
from tests.app.window.driver import write_photo
from tests.support.dng import write_dng
from tests.support.edits import saved_edit
from tests.support.exporting import export
from tests.support.pictures import TAKEN


@pytest.fixture(autouse=True)
def no_seconds_to_sit_out(monkeypatch):
    monkeypatch.setattr(arrivals, "POLL", 0.05)
    monkeypatch.setattr(arrivals, "SETTLE", 0.05)


def watch(user, folder):
    user.drop(folder)
    user.until(lambda: user.window.status.watching.text() == f"Watching {folder.name}")


def test_a_new_photo_takes_its_place_and_disturbs_nothing(user, shoot, tmp_path):
    watch(user, shoot)
    user.press("Right 3 Shift+Right")
    export([shoot / "0.jpg"], shoot)
    data = write_photo(tmp_path / "slow.jpg", seed=7).read_bytes()
    (shoot / "slow.jpg").write_bytes(data[:3000])
    write_photo(shoot / "new.jpg", seed=8, taken="2024:05:01 10:00:30")
    user.until(lambda: len(user.names) > 5)
    assert user.names == ["0.jpg", "new.jpg", "1.jpg", "2.jpg", "3.jpg", "4.jpg"]
    assert user.window.status.message.text() == "Added new.jpg."
    strip = user.window.filmstrip
    assert strip.model().stringList() == user.names and strip.currentIndex().data() == "2.jpg"
    assert sorted(index.data() for index in strip.selectedIndexes()) == ["1.jpg", "2.jpg"]
    user.press("Ctrl+Z")
    assert user.shoot.shown[2].rating == 0

    user.window.commands["show_arrivals"].trigger()
    (shoot / "slow.jpg").write_bytes(data)
    user.until(lambda: user.shoot.current.name == "slow.jpg")
    assert user.screen().std() > 5 and len(user.names) == 7


def test_the_grid_stays_where_it_was_scrolled(user, tmp_path):
    first = write_photo(tmp_path / "many" / "0.jpg")
    for number in range(1, 60):
        os.link(first, first.with_stem(str(number)))
    watch(user, first.parent)
    user.press("G")
    bar = user.window.grid.verticalScrollBar()
    user.until(lambda: bar.maximum() > 400)
    bar.setValue(400)
    write_photo(first.with_stem("new"), seed=1)
    user.until(lambda: len(user.names) == 61)
    user.rest()
    assert bar.value() == 400


def test_a_raw_joins_its_jpeg_and_takes_over_its_edit(user, tmp_path):
    folder = write_photo(tmp_path / "tether" / "a.jpg", taken=TAKEN).parent
    watch(user, folder)
    user.press("4")
    write_dng(tmp_path / "a.dng").rename(folder / "a.dng")
    user.until(lambda: user.names == ["a.dng + jpg"])
    user.saved()
    assert user.window.filmstrip.model().stringList() == user.names
    assert user.shoot.current.rating == saved_edit(folder / "a.dng").rating == 4
    assert user.screen().shape[:2] == (72, 96)


def test_a_file_that_was_opened_in_mid_copy_or_is_written_over_is_shown_anew(user, tmp_path):
    data = (path := write_photo(tmp_path / "tether" / "a.jpg")).read_bytes()
    path.write_bytes(data[:3000])
    watch(user, path.parent)
    user.until(lambda: user.shoot.current.failure)
    path.write_bytes(data)
    user.until(lambda: not user.shoot.current.failure)
    before, first = user.screen(), user.shoot.current
    user.press("5")
    user.saved()
    write_photo(tmp_path / "other.jpg", seed=3).replace(path)
    user.until(lambda: user.shoot.current is not first)
    assert (
        abs(user.screen() - before).mean() > 5 and user.shoot.current.rating == 0 and user.names == ["a.jpg"]
    )


def test_an_empty_card_opens_with_its_first_photo_and_may_go_away(user, tmp_path):
    (card := tmp_path / "card").mkdir()
    note = user.window.status.watching.text
    user.drop(card)
    user.until(lambda: note() == "Waiting for photos in card")
    write_photo(card / "DCIM" / "100" / "a.jpg")
    user.until(lambda: user.names == ["a.jpg"] and note() == "Watching card")
    away = card.rename(tmp_path / "away")
    user.until(lambda: note() == "Cannot reach card")
    write_photo(away / "DCIM" / "101" / "b.jpg", seed=1)
    away.rename(card)
    user.until(lambda: user.names == ["a.jpg", "b.jpg"] and note() == "Watching card")

    user.window.commands["watch"].trigger()
    assert note() == "" and not user.window.commands["watch"].isChecked()
    shutil.copy(card / "DCIM" / "100" / "a.jpg", card / "DCIM" / "100" / "c.jpg")
    user.window.commands["watch"].trigger()
    user.until(lambda: len(user.names) == 3)
