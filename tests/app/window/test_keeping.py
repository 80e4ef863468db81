import errno
import json
import threading
from dataclasses import replace

import numpy as np
import pytest

from app.state.editing import saver
from app.state.shoot import reading
from app.state.viewing import thumbnails
from engine.adjust.edit import Edit
from engine.files.scan import Source
from engine.library.edits import store
from engine.library.edits.opening import starting_edit
from engine.library.places import sidecar_of
from tests.app.window.driver import fix_meter, write_photo
from tests.support.edits import as_released, save, saved_edit
from tests.support.pictures import add_tags, scene, write_picture


def test_quitting_saves_first(user, shoot, monkeypatch):
    monkeypatch.setattr(saver, "PAUSE", 3600)
    user.drop(shoot)
    user.press("3 Ctrl+Q")
    user.until(lambda: not user.window.isVisible())
    assert saved_edit(shoot / "0.jpg") == Edit(rating=3)


def test_looking_at_photos_writes_nothing_beside_them(user, shoot):
    before = set(shoot.iterdir())
    user.drop(shoot)
    user.press("Right Z Y J G E")
    user.saved()
    assert set(shoot.iterdir()) == before


def test_a_failed_save_is_shown_retried_and_holds_up_quitting(user, shoot, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(saver, "RETRY", 0.05)
    monkeypatch.setattr("app.window.dialogs.quitting.PATIENCE", 0)
    user.drop(shoot)
    with monkeypatch.context() as disk:
        disk.setattr(store, "Draft", full)
        user.press("2")
        user.until(user.window.notice.isVisible)
        assert "no space left" in user.window.notice.text.text()
        user.press("Ctrl+Q")
        user.click_button(user.dialog(), "Stay")
    user.saved()
    assert saved_edit(shoot / "0.jpg") == Edit(rating=2)
    assert user.window.isVisible() and not user.window.notice.isVisible()


def test_an_edit_that_can_never_be_saved_can_be_discarded(user, shoot):
    (shoot / "9.jpg").symlink_to(shoot / "gone")
    user.drop(shoot)
    user.press("End 2")
    user.click_button(user.window.notice, "Discard mine")
    user.saved()
    assert user.shoot.current.rating == 0 and not user.window.notice.isVisible()


def test_an_edit_survives_pulling_the_card_out(user, shoot, tmp_path):
    user.drop(shoot)
    away = shoot.rename(tmp_path / "away")
    user.press("4")
    user.saved()
    assert "on this computer" in user.window.status.saving.text()
    assert saved_edit(away.rename(shoot) / "0.jpg") == Edit(rating=4)


def test_another_pictures_edit_is_not_used_and_the_window_says_so(user, shoot):
    user.drop(shoot)
    user.press("4")
    user.saved()
    write_photo(shoot / "0.jpg", seed=99, taken="2024:05:01 10:00:00")
    user.press("F5")
    user.rest()
    assert user.edit == Edit() and "not the picture" in user.window.notice.text.text()


def test_a_second_window_asks_before_it_replaces_a_newer_edit(launch, shoot):
    first, second = launch(), launch()
    for user in (first, second):
        user.drop(shoot)
    second.press("5 Right 5")
    second.saved()
    first.activate()
    for answer, name, kept in (("Discard mine", "0.jpg", 5), ("Save mine", "1.jpg", 1)):
        first.press("1")
        first.until(first.window.notice.isVisible)
        assert saved_edit(shoot / name).rating == 5
        first.click_button(first.window.notice, answer)
        first.saved()
        assert saved_edit(shoot / name).rating == first.shoot.current.rating == kept
        first.press("Right")


def test_a_damaged_sidecar_is_reported_and_kept(user, shoot):
    sidecar_of(shoot / "0.jpg").write_text("{ cut off")
    user.drop(shoot)
    assert "damaged" in user.window.notice.text.text() and user.screen().std() > 5
    user.press("4")
    user.until(lambda: user.session.saver.undecided)
    assert sidecar_of(shoot / "0.jpg").read_text() == "{ cut off"
    user.click_button(user.window.notice, "Save mine")
    user.saved()
    assert [path.read_text() for path in shoot.glob("*.kept-*")] == ["{ cut off"]
    assert not user.window.notice.isVisible()


def test_an_edit_records_what_auto_chose_and_says_when_that_has_changed(user, shoot):
    user.drop(shoot)
    user.slide(user.window.panel.rows["contrast"].slider, 50)
    user.rest()
    user.saved()
    document = json.loads((sidecar := sidecar_of(shoot / "0.jpg")).read_text())
    assert document["basis"]["meter"] == user.shoot.current.reading._asdict()
    assert document["basis"]["weights"] == user.session.loader.developer.weights_id("natural")
    user.press("F5")
    user.rest()
    assert not user.window.notice.isVisible()
    sidecar.write_text(json.dumps(document | {"basis": document["basis"] | {"weights": "older"}}))
    user.press("F5")
    user.rest()
    assert "edited with other weights" in user.window.notice.text.text()


def test_an_edit_keeps_its_picture_under_a_new_auto_until_it_is_updated(user, shoot, monkeypatch):
    user.drop(shoot)
    user.session.editor.adjust("Test", {"contrast": 0.3})
    user.press("Ctrl+C Ctrl+A Ctrl+V Ctrl+D")
    before = user.screen()
    user.rest()
    user.saved()
    old = user.shoot.current.reading
    fix_meter(monkeypatch, new := old._replace(t=old.t + 0.8, warmth=0.3))
    user.press("F5")
    user.rest()
    assert np.abs(user.screen() - before).max() <= 1 and not user.notice
    user.window.commands["update_auto"].trigger()
    user.rest()
    user.saved()
    assert user.screen().mean() > before.mean() + 10 and user.shoot.current.reading == new
    assert starting_edit(Source(shoot / "0.jpg")).pin.reading == new
    assert user.window.panel.rows["warmth"].value.text() == "+30"
    user.press("Ctrl+Z")
    assert np.abs(user.screen() - before).max() <= 1
    user.saved()
    assert starting_edit(Source(shoot / "0.jpg")).pin.reading == old


def test_photos_that_are_edited_out_of_sight_are_pinned_too(user, shoot):
    for number in range(5, 30):
        write_photo(shoot / f"{number}.jpg", seed=number)
    user.drop(shoot)
    assert user.shoot.entries[-1] not in user.shoot.on_screen
    user.session.editor.adjust("Test", {"contrast": 0.3})
    user.press("Ctrl+C Ctrl+A Ctrl+V")
    user.rest()
    user.saved()
    assert all(starting_edit(entry.source).pinned_reading for entry in user.shoot.entries)
    user.press("F5")
    user.rest()
    user.session.editor.adjust("Test", {"style": "underwater"})
    user.press("Ctrl+C Ctrl+A Ctrl+V")
    user.rest()
    user.saved()
    saved = [starting_edit(entry.source) for entry in user.shoot.entries]
    assert all(edit.style == "underwater" and edit.pinned_reading for edit in saved)


def test_a_rating_given_before_the_saved_edit_is_read_does_not_wipe_it(user, shoot, monkeypatch):
    user.drop(shoot / "0.jpg")
    user.session.editor.adjust("Test", {"warmth": 0.5})
    user.rest()
    user.saved()
    ready, read_details = threading.Event(), reading.read_details
    monkeypatch.setattr(reading, "read_details", lambda source: ready.wait() and read_details(source))
    user.drop(shoot, wait=False)
    user.until(lambda: len(user.names) == 5)
    user.press("4")
    ready.set()
    user.saved()
    assert saved_edit(shoot / "0.jpg") == Edit(warmth=0.5, rating=4)


def test_a_reload_while_thumbnails_are_being_made_causes_no_conflict(user, shoot, monkeypatch):
    user.drop(shoot)
    user.session.editor.adjust("Test", {"warmth": 0.5})
    started, go_on, render = threading.Event(), threading.Event(), thumbnails._render
    monkeypatch.setattr(
        thumbnails, "_render", lambda *args: started.set() or (go_on.wait() and render(*args))
    )
    user.press("Ctrl+C Ctrl+A Ctrl+V")
    user.until(lambda: started.is_set() and not user.session.saver.unsaved)
    before = user.shoot.current
    user.press("F5")
    user.until(
        lambda: user.shoot.current is not before and all(entry.details for entry in user.shoot.entries)
    )
    go_on.set()
    user.rest()
    user.press("Right 3 Right 3 Right 3 Right 3")
    user.until(lambda: user.notice or not user.session.saver.unsaved)
    assert not user.notice
    assert {saved_edit(shoot / f"{number}.jpg") for number in range(1, 5)} == {Edit(warmth=0.5, rating=3)}


@pytest.fixture
def in_doubt(tmp_path):
    """Two photos with a released edit, which have been given a keyword since."""
    edit, photos = Edit(crop=(0, 0, 0.5, 1)), [tmp_path / "old" / f"{number}.png" for number in range(2)]
    for seed, photo in enumerate(photos):
        save(write_picture(photo, scene(seed=seed)), edit)
        as_released(photo, tmp_path / "data")
        add_tags(photo, {"Xmp.dc.subject": ["harbour"]})
    return edit, photos


def test_an_edit_in_doubt_is_not_exported_until_it_is_applied_anyway(user, in_doubt, tmp_path):
    edit, (first, _) = in_doubt
    user.drop(first.parent)
    assert user.edit == Edit() and "new tags or be another photo" in user.notice
    user.press("4")
    user.export(tmp_path / "out")
    assert "has changed since its edit" in user.listed()[0] and not (tmp_path / "out").exists()
    user.press("Esc")
    user.activate()
    user.until(lambda: user.session.saver.undecided)
    user.click_button(user.window.notice, "Apply anyway")
    user.saved()
    assert replace(user.edit, pin=None) == saved_edit(first) == replace(edit, rating=4) and not user.notice
    assert user.edit.pin.look == starting_edit(Source(first)).pin.look == 1


@pytest.mark.parametrize("answer", ["Apply all anyway", "Start afresh"])
def test_doubt_can_be_settled_for_a_shoot_or_against_the_edit(user, in_doubt, answer):
    edit, photos = in_doubt
    user.drop(photos[0].parent)
    user.click_button(user.window.notice, answer)
    user.saved()
    if answer == "Start afresh":
        assert saved_edit(photos[0]) == Edit() and len([*photos[0].parent.glob("*.kept-*")]) == 1
    else:
        assert list(map(saved_edit, photos)) == [edit, edit]
    assert not user.notice


def test_a_notice_with_many_answers_can_be_read_in_a_narrow_window(user, in_doubt):
    user.window.showNormal()
    user.window.resize(1000, 640)
    user.drop(in_doubt[1][0].parent)
    text = user.window.notice.text
    user.until(lambda: user.notice and user.window.width() < 1100)
    assert text.heightForWidth(text.width()) <= text.height()


def test_tags_written_while_a_photo_is_open_stop_neither_saving_nor_export(user, tmp_path):
    user.drop(photo := write_picture(tmp_path / "shoot" / "a.png"))
    add_tags(photo, {"Xmp.dc.subject": ["harbour"]})
    user.press("4")
    user.export(tmp_path / "out")
    user.saved()
    assert saved_edit(photo) == Edit(rating=4) and sidecar_of(photo).exists()
    assert (tmp_path / "out" / "a.jpg").exists()
