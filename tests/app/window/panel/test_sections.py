import numpy as np
import pytest
from PySide6.QtTest import QTest

from app.window.panel.setting import PartRow
from engine.adjust.edit import Bands, Curves, Edit
from engine.files.read import read_photo
from tests.app.window.driver import LEFT


@pytest.fixture
def panel(user, shoot):
    user.drop(shoot)
    return user.window.panel


def test_folding_is_remembered(user, panel, launch, shoot):
    user.click(panel.sections["Tone"].heading)
    user.unfold("Effects")
    user.until(lambda: user.session.preferences.written)
    (later := launch()).drop(shoot)
    shown = {title for title, section in later.window.panel.sections.items() if section.body.isVisible()}
    assert shown == {"Colour", "Effects"}


def test_a_section_that_is_off_is_off_only_on_screen_and_only_for_now(user, panel, tmp_path):
    before, colour = user.screen(), panel.sections["Colour"]
    user.session.editor.adjust("Test", {"mono": 1.0})
    assert [title for title, section in panel.sections.items() if section.heading.has_dot] == ["Colour"]
    user.click(colour.switch)
    assert np.ptp(user.screen(), axis=2).mean() > np.ptp(before, axis=2).mean() / 2
    user.export(tmp_path / "out", format="png")
    assert (
        user.edit == Edit(mono=1.0) and np.ptp(read_photo(tmp_path / "out/0.png").pixels, axis=2).max() <= 1
    )
    user.session.editor.adjust("Test", {"contrast": 0.5})
    assert not colour.switch.isChecked()
    user.session.editor.adjust("Test", {"vibrance": 0.5})
    assert colour.switch.isChecked()
    user.click(colour.switch)
    user.press("Right")
    assert colour.switch.isChecked() and not colour.heading.has_dot


def test_a_point_is_added_and_dragged_in_one_step_and_then_removed(user, panel):
    user.unfold("Curve")
    user.click(panel.curve.tabs.buttons["blue"])
    pad = panel.curve.pad
    user.drag(pad, *(pad.place_of(*point).toPoint() for point in ((0.5, 0.5), (0.45, 0.6), (0.4, 0.7))))
    assert np.allclose(user.edit.curve.blue, [(0, 0), (0.4, 0.7), (1, 1)], atol=0.015)
    user.press("Ctrl+Z")
    assert user.edit == Edit()
    user.press("Ctrl+Shift+Z")
    user.drag(pad, pad.place_of(0.4, 0.7).toPoint(), pad.place_of(1.2, 1.2).toPoint())
    assert user.edit.curve.blue[1:] == ((0.99, 1), (1, 1))
    QTest.mouseDClick(pad, LEFT, pos=pad.place_of(0.985, 1).toPoint())
    assert user.edit == Edit()
    pad.setFocus()
    user.press("Ins Shift+Left Shift+Up")
    assert user.edit.curve == Curves(blue=((0, 0), (0.49, 0.51), (1, 1)))


def test_a_band_and_a_wheel_change_only_their_own_parts(user, panel):
    user.unfold("Colour mixer", "Grading")
    user.slide(panel.mixer.rows["band_hue"]["green"].slider, 50, 100)
    assert user.edit == Edit(band_hue=Bands(green=1.0))
    pad = panel.grading.pads["highlights"]
    user.drag(pad, pad.rect().center(), pad.rect().topLeft() / 2 + pad.rect().topRight() / 2)
    assert user.edit.grading.highlights == pytest.approx((90, 1, 0), abs=3)
    assert user.edit.grading._replace(highlights=Edit.grading.highlights) == Edit.grading
    shown = [row.value.text() for row in panel.grading.findChildren(PartRow) if row.isVisible()]
    assert shown[1:] == ["100", "0", "0", "50"]
    user.press("Ctrl+Z")
    assert user.edit == Edit(band_hue=Bands(green=1.0))


@pytest.mark.parametrize(("typed", "shown"), [("1.5", "+1.5 EV"), ("-1 EV", "−1.0 EV")])
def test_exposure_is_typed_in_stops(user, panel, typed, shown):
    panel.exposure.stops.setFocus()
    user.type(typed)
    user.press("Return")
    user.until(lambda: user.edit.t is not None)
    user.rest()
    assert panel.exposure.stops.text() == shown
