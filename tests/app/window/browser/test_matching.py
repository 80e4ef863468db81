import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.window.browser.browser import Grid
from engine.adjust.edit import Edit
from engine.models.meter.reading import Reading
from engine.tools.matching.reference import Match, Reference
from tests.app.window.driver import fix_meter, scene, write_photo
from tests.support.edits import saved_edit


@pytest.fixture
def gate(monkeypatch):
    """Each match waits for it."""
    gate = threading.Event()

    def match(*_):
        gate.wait()
        return Match({"t": 0.5, "warmth": 0.1, "tint": 0.0}, same_scene=True, falls_short=True)

    monkeypatch.setattr(Reference, "match", match)
    yield gate
    gate.set()


def test_the_selection_is_matched_in_one_step_with_a_word_on_the_rest(user, tmp_path, monkeypatch):
    fix_meter(monkeypatch, Reading())  # or auto would do some of the matching
    folder = tmp_path / "shoot"
    write_photo(folder / "a.jpg")
    write_photo(folder / "b.jpg", scene(gain=np.array([0.75, 0.68, 0.6])))
    write_photo(folder / "c.jpg", seed=5)
    write_photo(folder / "d.jpg")
    user.drop(folder)
    assert not user.window.commands["match"].isEnabled()
    wanted = user.screen()
    user.press("Right")
    apart = np.abs(user.screen() - wanted).mean()
    (folder / "d.jpg").unlink()
    user.press("Left Ctrl+A M")

    other, gone = user.listed()
    assert (
        other.startswith("c.jpg: another scene") and gone == "d.jpg: not matched: the file is no longer there"
    )
    assert user.window.status.message.text() == "Matched 2 of 3 photos to a.jpg."
    user.press("Esc")
    user.activate()
    user.press("Right")
    assert np.abs(user.screen() - wanted).mean() < apart / 3
    user.saved()
    assert saved_edit(folder / "b.jpg").warmth < 0 and saved_edit(folder / "a.jpg") is None
    user.press("Ctrl+Z")
    assert [entry.edit for entry in user.shoot.entries] == [Edit()] * 4


def test_cancelling_changes_nothing(user, shoot, gate):
    user.drop(shoot)
    user.press("Ctrl+A M")
    user.until(lambda: user.window.status.matching.note.text() == "Matching 1 of 4")
    user.click(user.window.status.matching.cancel)
    gate.set()
    user.rest()
    assert not user.session.editor.history.past and user.window.status.matching.isHidden()


def test_an_edit_made_meanwhile_is_kept_and_a_rating_is_no_obstacle(user, shoot, gate):
    user.drop(shoot)
    user.press("Ctrl+A M Right")
    user.session.editor.adjust("Test", {"t": -1.0})
    user.press("Right 3")
    gate.set()
    assert user.listed()[:2] == [
        "1.jpg: not matched, since it was changed meanwhile",
        "2.jpg: it still differs from the reference",
    ]
    assert [entry.edit.t for entry in user.shoot.entries] == [
        None,
        -1,
        0.5,
        0.5,
        0.5,
    ] and user.edit.rating == 3


@pytest.mark.parametrize("key", [Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier])
def test_the_reference_is_the_photo_that_the_selection_began_from(user, shoot, gate, key):
    user.drop(shoot)
    user.press("G")
    grid = user.window.findChild(Grid)
    second, third = (grid.visualRect(grid.model().index(row)) for row in (1, 2))
    user.click(grid.viewport(), second.center())
    user.session.editor.adjust("Test", {"t": -1.0})
    user.click(grid.viewport(), third.center(), key)
    assert user.shoot.current.name == "2.jpg" and user.window.commands["match"].text() == "Match to 1.jpg"
    assert user.window.status.selection.text() == "2 selected; the reference is 1.jpg"
    gate.set()
    user.press("M")
    user.listed()
    assert [entry.edit.t for entry in user.shoot.entries] == [None, -1, 0.5, None, None]
