import numpy as np
import pytest
from PySide6.QtWidgets import QScrollArea

from engine.adjust.edit import Edit
from engine.models.meter.reading import CORRECTIONS, Reading
from tests.app.window.driver import fix_meter
from tests.support.edits import saved_edit

READING = Reading(t=0.3, warmth=-0.2, tint=0.1, shadows=0.4, highlights=-0.3, dehaze=0.16)


@pytest.fixture
def rows(user, shoot, monkeypatch):
    fix_meter(monkeypatch, READING)
    user.drop(shoot)
    return user.window.panel.rows


def shown(rows):
    return [rows[name].value.text() for name in CORRECTIONS]


def marked(rows):
    return {name for name in CORRECTIONS if rows[name].auto.isChecked()}


def test_sliders_on_auto_show_the_meters_values_as_the_amount_scales_them(user, rows):
    assert shown(rows) == ["−20", "+10", "+40", "−30", "+16"] and marked(rows) == set(CORRECTIONS)
    user.session.editor.adjust("Test", {"amount": 0.5, "tint": 0.5})
    assert shown(rows) == ["−10", "+50", "+20", "−15", "+8"]
    user.rest()
    resolved = user.session.measures.overview.resolved
    assert all(rows[name].slider.value() == round(100 * getattr(resolved, name)) for name in CORRECTIONS)


def test_each_slider_can_be_taken_over_and_given_back(user, rows):
    automatic = user.screen()
    for name in CORRECTIONS:
        row, value = rows[name], getattr(READING, name)
        user.click(row.auto)
        assert user.edit == Edit(**{name: value}) and marked(rows) == set(CORRECTIONS) - {name}
        assert np.array_equal(user.screen(), automatic)
        user.slide(row.slider, -70)
        assert np.abs(user.screen() - automatic).max() > 2
        user.click(row.auto)
        assert user.edit == Edit() and row.slider.value() == round(100 * value)
        user.press("Ctrl+Z")
        assert not row.auto.isChecked() and row.slider.value() < -60
        user.press("Ctrl+Shift+R")
        assert marked(rows) == set(CORRECTIONS)


def test_zero_is_saved_and_pasted_as_zero_and_auto_as_auto(user, rows, shoot):
    user.session.editor.adjust("Test", {"dehaze": 0.0})
    user.press("Ctrl+C Right")
    user.slide(rows["shadows"].slider, -50)
    user.press("Ctrl+V")
    user.saved()
    assert saved_edit(shoot / "1.jpg") == Edit(dehaze=0.0)
    assert shown(rows) == ["−20", "+10", "+40", "−30", "0"]


def test_the_folded_panel_fits_a_laptops_screen(user, rows):
    user.session.preferences.set(unfolded=[])
    user.window.showNormal()
    user.window.resize(1366, 768)
    user.until(lambda: user.window.height() == 768)
    user.rest()
    assert not user.window.panel.findChild(QScrollArea).verticalScrollBar().maximum()
