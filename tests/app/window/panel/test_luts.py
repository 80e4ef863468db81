from dataclasses import replace

import numpy as np
import pytest

from engine.adjust.edit import Edit
from engine.library.luts import grading
from engine.library.luts.cube import UNIT, Table
from engine.library.luts.reading import read_cube
from engine.library.places import data_folder
from engine.models.flowlut.table import lattice
from engine.tools.baking.saving import encode_cube
from tests.app.window.driver import write_photo
from tests.support.edits import saved_edit


@pytest.fixture
def negative(tmp_path):
    (path := tmp_path / "<b>R&D.cube").write_bytes(encode_cube(1 - lattice(2), "negative"))
    return path


def test_a_dropped_lut_is_applied_weakened_pasted_removed_and_undone(user, shoot, negative):
    user.drop(shoot)
    panel, plain = user.window.panel, user.screen()
    strength = panel.rows["lut_strength"]
    assert not strength.isVisible()
    user.drop(negative)
    assert len(user.names) == 5 and panel.lut.currentText() == negative.name
    assert np.abs(user.screen() - (255 - plain)).mean() < 1
    user.slide(strength.slider, 50)
    assert np.abs(user.screen() - 127.5).mean() < 2

    chosen = user.edit
    user.press("Ctrl+C Right Ctrl+V")
    user.saved()
    assert saved_edit(shoot / "1.jpg") == chosen
    user.pick(panel.lut, "None")
    assert user.edit == Edit() and user.window.commands["undo"].text() == "Undo remove LUT"
    user.press("Ctrl+Z")
    assert user.edit == chosen
    user.press("Right")
    user.pick(panel.lut, negative.name)
    assert user.edit == Edit(lut=chosen.lut)


def test_a_malformed_lut_is_refused_by_its_line_until_a_sound_one_comes(user, tmp_path, negative):
    (bad := tmp_path / "bad.cube").write_text("LUT_3D_SIZE 2\n0 0 0\n0 1\n")
    user.drop(write_photo(tmp_path / "a.jpg"))
    user.with_file(bad, lambda: user.press("L"))
    assert "bad.cube" in user.notice and "line 3" in user.notice and user.edit == Edit()
    user.with_file(negative, lambda: user.press("L"))
    assert user.edit.lut and not user.notice


def test_a_saved_look_gives_the_picture_and_replaces_no_other_file(user, tmp_path, negative):
    user.drop(write_photo(tmp_path / "a.jpg"))
    user.session.editor.adjust("Test", {"t": 0.0, "amount": 0.0, "denoise": 0.0})
    as_shot = user.screen()
    user.session.editor.adjust("Test", {"warmth": 0.6, "contrast": 0.4})
    user.with_file(tmp_path / "look", lambda: user.press("Shift+L"))
    table = Table(read_cube(tmp_path / "look.cube").tables[0].values, UNIT)
    through = 255 * table.apply(as_shot.reshape(-1, 3) / 255).reshape(as_shot.shape)
    assert np.abs(through - user.screen()).mean() < 1 < np.abs(as_shot - user.screen()).mean()

    before = negative.read_bytes()
    user.with_file(negative, lambda: user.press("Shift+L"))
    assert negative.read_bytes() == before and "R&D (2).cube" in user.notice


def test_a_photo_without_its_lut_says_so_and_gets_it_back(launch, tmp_path, negative):
    user, photo = launch(), write_photo(tmp_path / "a.jpg")
    user.drop(photo)
    user.session.editor.adjust("Test", {"t": 0.2, "denoise": 0.0})  # a saved edit rounds what auto chose
    plain = user.screen()
    user.drop(negative)
    user.saved()
    edit = user.edit
    user.kill()
    [copy] = (data_folder() / "luts").iterdir()
    copy.unlink()
    for cache in (grading._at_full_strength, grading._at_strength):  # as in a new process
        cache.cache_clear()

    user = launch()
    user.drop(photo)
    assert f"LUT “{negative.name}” is missing" in user.notice and np.array_equal(user.screen(), plain)
    assert not user.window.commands["save_lut"].isEnabled()
    copy.write_text("LUT_3D_SIZE 2\n")
    user.session.loader.refresh_styles()  # as on coming back to the window
    user.until(lambda: "is damaged" in user.notice)
    renamed = negative.rename(tmp_path / "renamed.cube")
    user.with_file(renamed, lambda: user.click_button(user.window.notice, "Add its file…"))
    assert replace(user.edit, pin=None) == edit and not user.notice and not user.session.editor.history.past
    assert np.abs(user.screen() - (255 - plain)).mean() < 1
