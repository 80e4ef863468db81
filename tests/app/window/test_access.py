from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QListView,
    QMenu,
    QSlider,
    QTreeWidget,
    QWidget,
)

from app.window.widgets.slider import ValueField
from tests.app.window.driver import write_photo
from tests.support.shared import ROOT

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QListView, QSlider, QTreeWidget)


def controls_of(window):
    return [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, CONTROLS) and widget.isVisible() and not isinstance(widget.parent(), CONTROLS)
    ]


@pytest.mark.parametrize(
    "keys", [None, "E", "G", "B", "Ctrl+E", "Ctrl+Shift+C", "Shift+B", "Shift+H", "Ctrl+L"]
)
def test_every_control_has_a_name_and_a_tooltip_and_is_reached_by_tab(user, shoot, keys):
    if keys:
        user.drop(shoot)
        user.press(keys)
    controls = controls_of(user.dialog() if keys and "+" in keys else user.window)
    reached = set()
    for _ in range(len(controls) + 3):
        user.press("Tab")
        reached.add(QApplication.focusWidget())
    assert len(controls) >= 2
    for control in controls:
        assert control.accessibleName() and control.toolTip(), control
        # A slider's value is reached with Enter.
        assert control in reached or not control.isEnabled() or isinstance(control, ValueField), (
            control.accessibleName()
        )


def test_plus_and_minus_work_wherever_the_focus_is(user, shoot):
    user.drop(shoot)
    user.session.editor.adjust("Test", {"t": 0.0})
    for control in [user.window.canvas, *filter(QWidget.isEnabled, controls_of(user.window))]:
        for key, t in (("+", 0.1), ("-", 0.0)):
            control.setFocus()
            if isinstance(control, ValueField):
                control.end(False)  # at its start they are signs
            user.press(key)
            assert user.edit.t == t, control.accessibleName()


def test_every_command_is_in_a_menu_and_its_key_is_its_own_and_in_the_guide(user):
    actions = user.window.commands.values()
    in_menus = {action for menu in user.window.findChildren(QMenu) for action in menu.actions()}
    assert in_menus.issuperset(actions)
    assert set(Counter(key.toString() for action in actions for key in action.shortcuts()).values()) == {1}
    guide = (ROOT / "docs" / "reference" / "window.md").read_text("utf-8")
    guide = guide.replace("←", "Left").replace("→", "Right")
    assert [key for a in actions if (key := a.shortcut().toString()) and f"`{key}`" not in guide] == []


def test_a_file_name_is_never_markup(user, tmp_path):
    name = "<h1>R&D<img src=x> [*].jpg"
    user.drop(write_photo(tmp_path / name))
    tip = QTextDocument()
    tip.setHtml(user.window.toolbar.name.toolTip())
    assert tip.toPlainText() == user.window.toolbar.name.text() == name
    assert user.window.windowHandle().title().startswith(name)
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in user.window.findChildren(QLabel))
    recent = next(menu for menu in user.window.findChildren(QMenu) if menu.title() == "Open recent")
    recent.aboutToShow.emit()
    assert "R&&D" in recent.actions()[0].text()
