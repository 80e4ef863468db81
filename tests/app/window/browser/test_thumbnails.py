import threading

import numpy as np
import pytest

from app.state.shoot import reading
from app.state.viewing import thumbnails
from app.state.viewing.developments import open_development
from app.state.viewing.pictures import render_small
from engine.adjust.edit import Edit
from engine.library.edits.opening import starting_edit
from engine.models.meter.reading import Reading
from tests.app.window.driver import fix_meter, scene, write_photo
from tests.support.dng import write_picture_as_dng


@pytest.fixture
def drafted(monkeypatch):
    names, draft = [], thumbnails._draft
    monkeypatch.setattr(thumbnails, "_draft", lambda *given: names.append(given[-1].name) or draft(*given))
    return names


@pytest.fixture
def large(shoot):
    """Past the photos that are read ahead."""
    write_photo(shoot / "8.jpg", scene((1800, 1200), gain=0.5, noise=4))
    write_picture_as_dng(shoot / "9.dng", scene((1200, 800), gain=0.5), taken="2024:05:01 11:00:00")
    return shoot


def test_thumbnails_show_the_automatic_edit_from_a_reduced_photo(user, large, monkeypatch):
    fix_meter(monkeypatch, Reading(t=0.8, warmth=0.3))
    widths, read = {}, reading.read_pixels

    def noted(source, *rest):
        photo = read(source, *rest)
        widths[source.path.name] = photo.size[0]
        return photo

    monkeypatch.setattr(reading, "read_pixels", noted)
    user.drop(large)
    assert (widths["8.jpg"], widths["9.dng"]) == (450, 600)
    for entry in user.shoot.entries:
        whole = render_small(open_development(user.session.loader.developer, entry), Edit())
        assert np.abs(user.session.thumbnails.of(entry).pixels - whole.astype(float)).mean() < 3


def test_an_edit_is_pinned_to_the_whole_photos_reading(user, large):
    user.drop(large)
    user.session.editor.adjust("Test", {"contrast": 0.3})
    user.press("Ctrl+C Ctrl+A Ctrl+V")
    user.rest()
    user.saved()
    for entry in user.shoot.entries:
        whole = open_development(user.session.loader.developer, entry)
        assert starting_edit(entry.source).pin.reading == whole.reading(Edit())


def test_those_on_screen_come_first_and_far_ones_are_left(user, tmp_path, drafted):
    for number in range(60):
        write_photo(tmp_path / "many" / f"{number}.jpg", scene((60, 40), number))
    user.drop(tmp_path / "many")
    seen = [entry.name for entry in user.shoot.on_screen if entry is not user.shoot.current]
    assert drafted[: len(seen)] == seen and len(seen) < len(drafted) == len(set(drafted)) < 50


def test_they_wait_for_an_export_and_for_a_slider(user, shoot, drafted, monkeypatch, qtbot):
    user.rest()
    finish = threading.Event()
    user.session.exporter.task.start(lambda *_: finish.wait(), lambda _: None, lambda _: None)
    try:
        user.drop(shoot, wait=False)
        user.until(lambda: len(user.session.thumbnails.cache.held) == 5 and user.session.viewer.settled)
        qtbot.wait(round(3000 * thumbnails.CALM))
        assert not drafted
        monkeypatch.setattr(thumbnails, "CALM", 2.0)
        user.press("+")
    finally:
        finish.set()
    for _ in range(10):
        user.press("+")
        qtbot.wait(50)
    assert not drafted
    user.rest()
    assert len(drafted) == 4
