import os

import numpy as np
from PySide6.QtWidgets import QPlainTextEdit

from app.state.exporting import export_choices
from engine.adjust.edit import Edit
from engine.files.read import read_photo
from tests.app.window.driver import pixels_of
from tests.support.brackets import psnr, steadied, write_bracket
from tests.support.exporting import contents


def test_the_strip_follows_the_edit_and_exports_frames_and_fusion(user, tmp_path):
    [photo] = write_bracket(tmp_path / "shoot", [-1])
    user.drop(photo)
    user.press("B")
    strip, bracketer = user.window.bracket, user.session.bracketer
    strip.count.setFocus()
    user.press("Down Down")
    user.rest()
    means = [picture.mean() for picture in bracketer.previews.values() if picture is not None]
    assert (bracketer.count, strip.spacing.currentText()) == (7, "1.3 EV apart")
    assert len(means) >= 5 and means == sorted(means) and not user.window.filmstrip.isVisible()
    user.press("Up Up")
    user.rest()
    before = pixels_of(strip.frames).mean()
    user.slide(user.window.panel.rows["fusion"].slider, 100)
    user.rest()
    assert user.edit.fusion == 1 and pixels_of(strip.frames).mean() > before

    user.press("Shift+B")
    dialog = user.dialog()
    dialog.write.choose("both")
    user.rest()
    assert dialog.names.text().split("\n") == [
        "00_-1.3EV.jpg",
        "00_+0.0EV.jpg",
        "00_+1.3EV.jpg",
        "and 1 more",
    ]
    user.click(dialog.confirm)
    user.until(lambda: not user.session.exporter.task.running)
    assert len(written := contents(photo.parent / "Exports")) == 4 and "00_fused.jpg" in written


def test_a_selection_is_fused_beside_its_frames_with_no_look(user, tmp_path):
    frames = write_bracket(tmp_path / "shoot", (-2, 0, 2))
    user.drop(*frames)
    assert not user.window.commands["fuse"].isEnabled()
    user.press("Right + Ctrl+A H")
    user.until(lambda: user.shoot.current.name == "00_fused.tif" and user.shoot.current.details)
    fused = read_photo(tmp_path / "shoot/00_fused.tif").pixels
    assert fused.dtype == np.uint16 and psnr(fused, steadied([read_photo(f).pixels for f in frames])) > 35
    assert user.edit == Edit() and user.shoot.current.facts.exposure_time == 0.01
    user.press("F5")
    user.rest()
    assert "00_fused.tif" in user.names


def test_different_scenes_are_refused_in_words(user, shoot):
    user.drop(shoot)
    user.press("Shift+Right H")
    assert "different scenes" in user.dialog().findChild(QPlainTextEdit).toPlainText()
    assert len(contents(shoot)) == 5


def test_found_sets_are_corrected_and_a_locked_cards_fusions_go_to_the_pictures(user, tmp_path, monkeypatch):
    card = write_bracket(tmp_path / "card", (0, -2, 2, 0, -2, 2))[0].parent
    write_bracket(card, [-3], first=6, second=99)
    monkeypatch.setattr(os, "access", lambda path, _mode: path != card)  # permissions would not stop root
    monkeypatch.setattr(export_choices, "user_pictures_path", lambda: tmp_path / "Pictures")
    user.drop(card)
    user.press("Shift+H")
    dialog = user.dialog()
    user.rest()
    assert dialog.heading.text() == "2 sets, and 1 photo left over"
    assert not dialog.tree.topLevelItem(0).child(0).icon(0).isNull()
    dialog.tree.topLevelItem(0).setSelected(True)
    user.click(dialog.leave)
    for item in (dialog.tree.topLevelItem(0), dialog.tree.topLevelItem(1).child(3)):
        item.setSelected(True)
    user.click(dialog.group)
    assert [[entry.path.stem for entry in one] for one in dialog.found.sets] == [["03", "04", "05", "06"]]
    user.click(dialog.confirm)
    user.until(lambda: user.shoot.current.name == "03_fused.tif")
    assert list(contents(tmp_path / "Pictures")) == ["Fusions/card/03_fused.tif"] and len(contents(card)) == 7
