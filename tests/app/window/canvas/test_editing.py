import numpy as np
import pytest
from PIL import Image, ImageCms
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from app.state.viewing.display import standard_profile
from app.state.viewing.pictures import BLOWN
from engine.adjust.edit import WHOLE, Edit
from tests.app.window.driver import LEFT, PLAIN, pixels_of, scene, write_photo


@pytest.fixture
def photo(user, tmp_path):
    user.drop(path := write_photo(tmp_path / "a.png"))
    return path


def test_a_drag_is_one_step_and_a_double_click_goes_back_to_auto(user, photo):
    exposure = user.window.panel.exposure
    user.click(exposure.slider, user.spot(exposure.slider, exposure.slider.value()))
    assert user.edit.t is None
    user.slide(exposure.slider, 60, 90, 150)
    user.slide(exposure.slider, -40, -80)
    user.press("Ctrl+Z")
    user.rest()
    assert user.edit.t == pytest.approx(1.5, abs=0.02)
    assert exposure.stops.text().startswith("+") and exposure.stops.text().endswith("EV")
    QTest.mouseDClick(exposure.slider, LEFT)
    assert user.edit == Edit() and user.window.commands["auto"].isChecked()


def test_values_can_be_typed(user, photo):
    user.window.panel.rows["shadows"].slider.setFocus()
    for text, expected in (("-35", -0.35), ("nan", -0.35), ("x", -0.35), ("999", 1.0), ("12,5", 0.125)):
        user.press("Return")
        user.type(text)
        user.press("Return")
        assert user.edit == Edit(shadows=expected)
    user.press("Return")
    user.type("50")
    user.press("Esc Delete")
    assert user.edit == Edit()


def test_a_key_pressed_before_the_photo_is_ready_is_not_lost(user, shoot):
    user.drop(shoot)
    user.press("End + +")
    user.rest()
    assert user.edit.t == pytest.approx(user.shoot.current.reading.t + 0.2, abs=0.006)


def test_holding_backslash_shows_the_original_and_so_does_half_of_each_comparison(user, photo):
    user.press("+ + + + +")
    original, edited = np.asarray(Image.open(photo)), user.screen()
    QTest.keyPress(user.window.windowHandle(), Qt.Key.Key_Backslash)
    assert np.array_equal(user.screen()[50:], original[50:])  # below the caption
    QTest.keyRelease(user.window.windowHandle(), Qt.Key.Key_Backslash)
    assert np.array_equal(user.screen(), edited) and edited.mean() > original.mean() + 5
    user.press("Shift+Y")
    split = user.screen()
    assert np.array_equal(split[50:, :120], original[50:, :120])
    assert np.array_equal(split[50:, 180:], edited[50:, 180:])
    user.press("Alt+Right Alt+Right Alt+Right")
    assert np.array_equal(user.screen()[50:, :240], original[50:, :240])
    user.press("Y")
    assert np.array_equal(user.screen()[50:], edited[50:])
    pane, (x, y) = user.window.canvas.panes()[0], user.session.viewer.placement.origin
    assert np.array_equal(
        pixels_of(user.window.canvas)[pane.y() + y :, pane.x() + x :][50:200, :300], original[50:]
    )


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans(user, tmp_path):
    user.drop(write_photo(tmp_path / "large.jpg", scene((1500, 1000))))
    canvas, viewer, pointer = user.window.canvas, user.session.viewer, QPointF(400, 200)
    under = viewer.placement.share_at(canvas.in_view(pointer))
    while user.session.view.now.viewport.zoom != 2:
        turn = QWheelEvent(
            pointer,
            pointer,
            QPoint(),
            QPoint(0, 120),
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(canvas, turn)
    assert viewer.placement.share_at(canvas.in_view(pointer)) == pytest.approx(under, abs=0.005)
    left, top = viewer.placement.origin
    user.drag(canvas, QPoint(400, 200), QPoint(380, 190), QPoint(340, 160))
    assert viewer.placement.origin == (left - 60, top - 40)
    user.click(canvas)
    assert user.window.toolbar.zoom.text() == "Fit"


def test_cropping_by_pointer_ratio_and_keyboard(user, photo):
    canvas, aspect = user.window.canvas, user.window.panel.aspect
    user.press("R")
    frame = canvas.frame_rect().toRect()
    user.drag(canvas, frame.topLeft(), frame.topLeft() + QPoint(10, 10), frame.topLeft() + QPoint(60, 20))
    assert user.edit.crop == pytest.approx((0.2, 0.1, 1, 1))
    user.press("Ctrl+Z")
    assert user.edit.crop == WHOLE
    aspect.choose("16 : 9")
    aspect.activated.emit(aspect.currentIndex())
    user.press("X Shift+Up Left Return")
    height, width, _ = user.screen().shape
    assert (
        height < 200 and width / height == pytest.approx(9 / 16, abs=0.01) and not user.shoot.current.rejected
    )
    cropped = user.screen()
    user.press("Ctrl+]")
    assert np.abs(user.screen() - np.rot90(cropped, -1)).mean() < 1


def test_enter_ends_cropping_after_straightening_with_the_pointer(user, photo):
    user.press("R")
    slider = user.window.panel.rows["straighten"].slider
    at = slider.mapTo(user.window, user.spot(slider, 150))
    QTest.mouseClick(user.window.windowHandle(), LEFT, PLAIN, at)  # by the window, which gives the focus
    user.press("Return")
    assert user.edit.straighten > 10 and user.session.view.now.tool is None


@pytest.mark.parametrize("colour", [(140, 125, 100), (50, 150, 170), (60, 160, 90), (200, 130, 60)])
def test_the_picker_makes_a_spot_grey(user, tmp_path, colour):
    pixels = scene()
    pixels[70:130, 120:180] = colour
    user.drop(write_photo(tmp_path / "cast.png", pixels))
    user.press("W")
    user.click(user.window.canvas)
    user.rest()
    assert (user.edit.warmth < 0) == (colour[0] > colour[2]) and np.ptp(user.screen()[100, 150]) <= 4


def test_the_picker_refuses_a_colour_that_no_balance_makes_grey(user, tmp_path):
    user.drop(write_photo(tmp_path / "cyan.png", scene() * np.uint8([0, 1, 1])))
    user.press("W")
    user.click(user.window.canvas)
    user.rest()
    assert user.edit == Edit() and "too colourful" in user.notice


def test_the_histogram_and_clipping_warnings_follow_the_edit(user, tmp_path):
    pixels = scene()
    pixels[:40] = 255
    user.drop(write_photo(tmp_path / "sky.png", pixels))
    user.session.editor.adjust("Test", {"t": 0.0, "amount": 0.0, "denoise": 0.0})
    user.press("J")
    marked = (user.screen() == BLOWN).all(2)
    assert marked[:40].all() and not marked[40:].any()
    user.rest()
    before = user.window.panel.histogram.counts
    assert before[:, 255].tolist() == [40 * 300] * 3
    user.press("- - - - -")
    user.rest()
    assert (user.window.panel.histogram.counts @ np.arange(256) < before @ np.arange(256)).all()


def test_the_inside_view_shows_the_networks_work(user, photo):
    user.press("I")
    user.rest()
    inside = user.session.measures.inside
    assert (len(inside.lut_weights), len(inside.flow_steps)) == (8, 4)
    assert (np.ptp(pixels_of(user.window.stage), axis=2) > 20).mean() > 0.1  # much of it is in colour


def test_the_canvas_is_converted_to_the_chosen_display_profile(launch, user, photo, tmp_path):
    plain = user.screen()
    (profile := tmp_path / "display.icc").write_bytes(standard_profile("adobe"))
    user.session.profiles.choose(str(profile))
    user.rest()
    srgb = ImageCms.createProfile("sRGB")
    expected = np.asarray(
        ImageCms.profileToProfile(Image.fromarray(plain.astype(np.uint8)), srgb, str(profile))
    )
    assert np.abs(user.screen() - expected).mean() < 1 < np.abs(plain - expected).mean()
    user.session.profiles.choose(str(photo))
    user.rest()
    assert "not an RGB colour profile" in user.window.notice.text.text()
    (again := launch()).rest()
    assert again.session.profiles.in_use == str(profile)


def test_only_the_chosen_settings_are_pasted(user, shoot):
    user.drop(shoot)
    user.session.editor.adjust("Test", {"warmth": 0.5, "contrast": 0.5, "crop": (0, 0, 0.5, 1)})
    user.press("Ctrl+Shift+C")
    for box in user.dialog().findChildren(QCheckBox):
        if box.text() in ("Contrast", "Crop"):
            box.toggle()
    user.press("Return")
    user.activate()
    user.press("Right + Ctrl+V")
    assert user.edit == Edit(t=None, warmth=0.5, crop=(0, 0, 0.5, 1))


def test_transparency_shows_white_as_in_a_jpeg_export(user, tmp_path):
    opacity = np.tile(np.linspace(0, 255, 300).astype(np.uint8), (200, 1))
    user.drop(write_photo(tmp_path / "a.png", np.dstack([scene(), opacity])))
    user.export(tmp_path / "out")
    assert np.abs(user.screen() - np.asarray(Image.open(tmp_path / "out" / "a.jpg"))).mean() < 2
