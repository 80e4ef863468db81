import shutil
import threading

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from engine.adjust.edit import STYLES
from engine.library.styles import install_style, style_names, style_path, styles_folder
from tests.app.window.driver import write_photo
from tests.engine.tools.learning.looks import sepia
from tests.engine.tools.learning.shoots import original, write_shoot
from tests.support.edits import saved_edit
from tests.support.pictures import write_picture


def listed(choice):
    return [choice.itemText(index) for index in range(choice.count())]


def learn(user, before, after, name):
    user.press("Ctrl+L")
    dialog = user.dialog()
    for field, text in ((dialog.before, before), (dialog.after, after), (dialog.name, name)):
        field.setText(str(text))
    user.until(dialog.confirm.isEnabled)
    user.press("Return")
    user.activate()


@pytest.fixture
def held(monkeypatch):
    """Set once learning is under way. It then goes on until it is cancelled."""
    started, pause = threading.Event(), threading.Event()

    def endless(_examples, _steps, progress):
        started.set()
        while not pause.wait(0.01):
            progress(0.5)

    monkeypatch.setattr("engine.tools.learning.distillation.learn_weights", endless)
    yield started
    pause.set()


def test_a_style_is_learnt_reported_applied_and_passed_on(user, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.tools.learning.learn.STEPS", 60)
    monkeypatch.setattr("engine.tools.learning.fitting._PIXELS", 1024)
    monkeypatch.setattr("engine.tools.learning.fitting._STEPS", 2)
    before, after = write_shoot(tmp_path, sepia, 7)
    write_picture(after / "0.png", original(0)[:, :90])
    user.drop(write_photo(tmp_path / "a.jpg"))
    natural = user.screen()
    learn(user, before, after, "R&D")

    report = user.dialog()
    assert "from 5 pairs" in report.summary.text()
    [line] = user.listed()
    assert "0.png" in line and "cropped" in line
    pictures = [label.accessibleName() for label in report.findChildren(QLabel) if label.pixmap()]
    assert [name.partition(", ")[2] for name in pictures] == ["as shot", "in the style", "your export"]
    user.with_file(tmp_path / "mine", lambda: user.click_button(report, "Save its file…"))
    assert (tmp_path / "mine.safetensors").read_bytes() == style_path("R&D").read_bytes()
    user.click_button(report, "Apply to this photo")
    user.rest()
    assert listed(user.window.panel.look) == ["Natural", "Underwater", "R&D"] and user.edit.style == "R&D"
    assert np.abs(user.screen() - natural).mean() > 5


def test_the_dialog_says_what_stands_in_the_way(user, tmp_path):
    install_style(style_path("underwater"), "Mine")
    before, after = write_shoot(tmp_path, sepia, 5)
    user.session.loader.refresh_styles()
    user.rest()
    user.press("Ctrl+L")
    dialog = user.dialog()
    dialog.before.setText(str(before))
    for folder, name, why in (
        (before, "a", "two folders"),
        (after, "a/b", "cannot"),
        (after, "mine", "already"),
    ):
        dialog.after.setText(str(folder))
        dialog.name.setText(name)
        user.rest()
        assert why in dialog.status.text() and not dialog.confirm.isEnabled()
    dialog.replace.click()
    user.rest()
    assert dialog.status.text() == "5 pairs found by name."

    (after / "3.png").write_bytes(b"not a picture")
    user.click(dialog.confirm)
    [line] = user.listed()
    assert "3.png: the export cannot be used" in line


def test_the_window_works_while_learning_and_cancel_or_quit_saves_nothing(user, tmp_path, held):
    folders, task = write_shoot(tmp_path, sepia, 5), user.session.learner.task
    user.drop(photo := write_photo(tmp_path / "a.jpg"))
    before = user.screen()
    learn(user, *folders, "Mine")
    user.until(lambda: held.is_set() and user.window.status.learning.bar.value() > 30)
    user.press("+ + +")
    assert user.screen().mean() > before.mean() and not user.window.commands["learn"].isEnabled()
    user.click(user.window.status.learning.cancel)
    user.rest()
    assert "cancelled" in user.window.status.message.text() and not user.dialogs()

    held.clear()
    learn(user, *folders, "Mine")
    user.until(held.is_set)
    user.press("Ctrl+Q")
    user.click_button(user.dialog(), "Keep learning")
    assert task.running and not task.cancelled
    user.activate()
    user.press("Ctrl+Q")
    user.click_button(user.dialog(), "Stop and quit")
    user.until(user.window.isHidden)
    assert not task.running and style_names() == STYLES and saved_edit(photo) == user.edit


def test_a_dropped_style_is_listed_and_never_replaces_a_sound_one(user, tmp_path):
    file = tmp_path / "Anna.safetensors"
    for source in ("underwater", "underwater", "natural"):
        user.drop(shutil.copyfile(style_path(source), file))
    assert listed(user.window.panel.look)[2:] == ["Anna", "Anna (2)"]
    file.write_bytes(b"something else")
    user.drop(file)
    assert "'Anna' is damaged" in user.notice and len(style_names()) == 4


@pytest.mark.parametrize("state", ["missing", "damaged"])
def test_a_photo_without_its_style_stays_editable_and_gets_it_back(user, shoot, tmp_path, state):
    user.drop(shutil.copyfile(style_path("underwater"), tmp_path / "Anna.safetensors"), shoot)
    look = user.window.panel.look
    user.pick(look, "Anna")
    styled, file = user.screen(), styles_folder() / "Anna.safetensors"
    user.saved()
    file.unlink() if state == "missing" else file.write_bytes(b"")
    user.press("+")  # the render is the first to find out
    user.rest()
    assert f"style “Anna” is {state}" in user.notice and look.currentText() == f"Anna ({state})"
    user.saved()
    user.press("F5")
    user.rest()
    user.press("-")
    assert look.isEnabled() and not np.array_equal(user.screen(), styled)
    user.saved()
    assert saved_edit(shoot / "0.jpg") == user.edit and user.edit.style == "Anna"

    user.pick(look, "Natural")
    assert not user.notice
    user.press("Ctrl+Z")
    user.with_file(style_path("underwater"), lambda: user.click_button(user.window.notice, "Add its file…"))
    assert not user.notice and look.currentText() == "Anna"
    assert np.abs(user.screen() - styled).mean() < 0.5


def test_a_style_that_is_replaced_shows_at_once(user, tmp_path):
    install_style(style_path("underwater"), "Mine")
    user.drop(write_photo(tmp_path / "a.jpg"))
    user.pick(user.window.panel.look, "Mine")
    first = user.screen()
    install_style(style_path("natural"), "Mine", replace=True)
    user.session.loader.refresh_styles()
    user.rest()
    assert np.abs(user.screen() - first).mean() > 1
