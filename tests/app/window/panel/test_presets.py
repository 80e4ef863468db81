import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.adjust.edit import Edit
from engine.library.presets.preset import Preset
from engine.library.presets.shelf import Shelf, find_preset
from tests.app.window.driver import PLAIN
from tests.support.xmp import write_xmp


@pytest.fixture
def rows(user, shoot):
    user.drop(shoot)
    return user.window.panel.presets


def find(tree, name):
    return tree.findItems(name, Qt.MatchFlag.MatchRecursive)[0]


def point_at(user, rows, name):
    user.press("Shift+P")
    user.rest()
    spot = rows.list.tree.visualItemRect(find(rows.list.tree, name)).center()
    none = Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, spot, spot, none, none, PLAIN)
    QApplication.sendEvent(rows.list.tree.viewport(), move)
    assert user.session.view.now.preview
    return spot


def test_hovering_shows_a_preset_and_changes_nothing(user, rows, shoot):
    before = user.screen()
    point_at(user, rows, "Silver")
    assert np.ptp(user.screen(), axis=2).max() <= 2
    QTest.keyClick(rows.list.tree.filter, Qt.Key.Key_Escape)
    assert np.array_equal(user.screen(), before)
    assert user.edit == Edit() and not user.session.editor.history.past and not [*shoot.glob("*.flowlight")]


def test_hovering_shows_what_a_click_gives_though_sections_are_off(user, rows):
    Shelf().save(Preset("Grey", {"mono": 1.0}))
    user.session.editor.adjust("Test", {"contrast": 0.8})
    for title in ("Tone", "Colour"):
        user.click(user.window.panel.sections[title].switch)
    spot = point_at(user, rows, "Grey")
    hovered = user.screen()
    user.click(rows.list.tree.viewport(), spot)
    assert user.session.view.now.switched_off == ("Tone",) and np.array_equal(user.screen(), hovered)


def test_a_selection_takes_a_preset_in_one_step_and_then_a_strength(user, rows):
    Shelf().save(Preset("Hard", {"contrast": 0.6, "t": -1.0}))
    user.press("Ctrl+A")
    user.click(rows.list.tree.viewport(), point_at(user, rows, "Hard"))
    user.activate()
    entries, history = user.shoot.entries, user.session.editor.history
    assert {entry.edit.contrast for entry in entries} == {0.6} and len(history.past) == 1
    user.slide(rows.slider, 70, 50)
    user.rest()
    assert rows.slider.value() == pytest.approx(50, abs=1) and len(history.past) == 2
    assert [entry.edit.contrast for entry in entries] == pytest.approx([0.3] * 5, abs=0.01)
    assert user.edit.t == pytest.approx((user.shoot.current.reading.t - 1) / 2, abs=0.03)
    user.press("Ctrl+Z")
    assert rows.slider.value() == 100
    user.press("Ctrl+Z")
    assert not any(entry.edited for entry in entries) and not rows.slider.isVisible()


def test_a_preset_whose_style_has_gone_still_previews(user, rows):
    Shelf().save(Preset("Old", {"style": "Gone", "contrast": 0.6}))
    point_at(user, rows, "Old")
    user.rest()
    assert user.session.viewer.settled and not user.shoot.current.failure
    rows.list.hide()


def test_a_preset_is_saved_renamed_and_deleted(user, rows):
    user.session.editor.adjust("Test", {"contrast": 0.4, "straighten": 2.0})
    user.press("Ctrl+Shift+N")
    user.dialog().name.setText(name := "<b>R&D / 1")
    user.press("Return")
    user.rest()
    assert find_preset(name).settings == {"contrast": 0.4}
    user.window.commands["manage_presets"].trigger()
    manager = user.dialog()
    for button, typed, left in (("Rename…", "New", ["New"]), ("Delete…", "", [])):
        find(manager.tree, name).setSelected(True)
        user.click_button(manager, button)
        user.dialog()
        user.type(name := typed)
        user.press("Return")
        user.rest()
        assert [preset.name for preset in Shelf().presets if not preset.group] == left


def test_dropped_presets_are_imported_and_sidecars_are_not(user, rows, shoot, tmp_path):
    write_xmp(tmp_path / "pack" / "in" / "A.xmp", Shadows2012=50, LensProfileEnable=1)
    user.drop(tmp_path / "pack")
    assert user.listed() == ["Not carried over: lens corrections."] and len(user.shoot.entries) == 5
    user.press("Return")
    user.drop(write_xmp(tmp_path / "B.xmp", Vibrance=5))
    user.drop(shoot / "0.jpg", write_xmp(shoot / "0.xmp", Vibrance=9))
    assert user.session.preset_library.now.own == {"a", "b"} and not user.notice


def test_a_slider_shows_its_offset_and_a_reset_clears_it(user, rows):
    slider = user.window.panel.rows["shadows"].slider
    auto = slider.value()
    user.session.presetter.apply(Preset("", {"shadows_offset": -0.2, "t_offset": 1.0}))
    user.rest()
    assert (
        slider.value() == auto - 20 and user.shoot.current.metered("t") > user.shoot.current.reading.t + 0.1
    )
    slider.reset_asked.emit()
    assert slider.value() == auto and user.edit.shadows_offset == 0
