import numpy as np
import pytest
from PySide6.QtCore import QPoint

from app.window.panel.frame_tools import CUSTOM
from tests.app.window.driver import write_photo
from tests.support.lines import askew, facade


def test_a_flip_mirrors_what_is_on_the_screen(user, shoot):
    user.drop(shoot)
    framing = {"crop": (0.1, 0.2, 0.6, 0.9), "straighten": 5.0, "horizontal": 0.3, "quarter_turns": 1}
    user.session.editor.adjust("Test", framing)
    before = user.screen()
    user.window.commands["flip_horizontal"].trigger()
    user.window.commands["flip_vertical"].trigger()
    assert np.abs(user.screen() - before[::-1, ::-1]).mean() < 2


def test_a_custom_ratio_is_met_and_joins_the_list(user, shoot):
    user.drop(shoot)
    aspect = user.window.panel.aspect
    aspect.choose(CUSTOM)
    aspect.activated.emit(aspect.currentIndex())
    user.dialog()
    user.type("8.5 x 11")
    user.press("Return")
    width, height = user.session.cropper.size
    assert width / height == pytest.approx(8.5 / 11, abs=0.01) and aspect.currentText() == "11 : 8.5"


def test_a_drawn_line_is_made_level(user, shoot):
    user.drop(shoot)
    user.press("Shift+R")
    centre = user.window.canvas.rect().center()
    user.drag(user.window.canvas, centre, centre + QPoint(2, 1))
    assert user.session.view.now.tool == "level" and not user.edit.straighten
    user.drag(user.window.canvas, centre, centre + QPoint(100, 10))
    assert user.edit.straighten == pytest.approx(-5.71, abs=0.05) and not user.session.view.now.tool


def test_auto_level_does_the_selection_and_says_where_it_found_no_lines(user, tmp_path):
    write_photo(tmp_path / "shoot" / "a.jpg")
    write_photo(tmp_path / "shoot" / "b.jpg", askew(facade(), straighten=3))
    user.drop(tmp_path / "shoot")
    user.press("Ctrl+Shift+U")
    user.rest()
    assert "No clear lines" in user.window.status.message.text() and not user.session.editor.history.past
    user.press("G Ctrl+A Ctrl+Shift+L")
    user.rest()
    assert [entry.edit.straighten for entry in user.shoot.entries] == pytest.approx([0, -3], abs=0.15)
    assert user.window.status.message.text() == "Levelled 1 photo; no clear lines were found in 1."
