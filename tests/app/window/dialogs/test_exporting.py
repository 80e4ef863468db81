import os
import sys
import threading
from dataclasses import fields

import pytest
from PIL import Image
from PySide6.QtWidgets import QPlainTextEdit

from app.state.exporting import export_choices
from app.state.shoot import reading
from app.state.viewing.engine_loader import EngineLoader
from engine.core.errors import DeviceError
from engine.export.options import ExportOptions
from engine.library.places import sidecar_of


@pytest.fixture
def gate(monkeypatch):
    """Holds every export but the first photo's."""
    gate, edit_for = threading.Event(), reading.checked_edit
    monkeypatch.setattr(
        reading, "checked_edit", lambda entry: (entry.name == "0.jpg" or gate.wait()) and edit_for(entry)
    )
    yield gate
    gate.set()


def test_the_dialog_previews_names_refuses_bad_ones_and_keeps_presets(user, shoot):
    user.drop(shoot)
    user.press("Shift+Right Ctrl+E")
    dialog = user.dialog()
    assert all(hasattr(dialog.form, option.name) for option in fields(ExportOptions))
    dialog.form.name.setText("{nonsense}")
    assert "no field" in dialog.names.text() and not dialog.confirm.isEnabled()
    dialog.form.name.setText("{date}-{sequence:02}")
    dialog.form.format.choose("png")
    dialog.form.keep_location.setChecked(True)
    dialog.form.shrink.setChecked(True)
    dialog.form.long_edge.setValue(90)
    user.rest()
    names = dialog.names.text().split("\n")
    assert names == ["2024-05-01-01.png", "2024-05-01-02.png"]
    user.click_button(dialog, "Save as…")
    user.until(lambda: len(user.dialogs()) == 2)
    user.dialog()
    user.type("Proofs")
    user.press("Return")
    assert dialog.preset.currentText() == "Proofs"
    user.click(dialog.confirm)
    user.until(lambda: not user.session.exporter.task.running)
    assert {path.name: Image.open(path).size for path in (shoot / "Exports").iterdir()} == dict.fromkeys(
        names, (90, 60)
    )

    user.activate()
    user.press("Ctrl+E")
    dialog = user.dialog()
    assert dialog.form.options().long_edge == 90 and not dialog.form.options().keep_location
    dialog.preset.setFocus()
    user.press("Up")
    assert dialog.preset.currentText() == "Proofs" and dialog.form.options().keep_location


def test_an_export_ends_with_a_list_of_failures(user, shoot, tmp_path):
    (shoot / "<b>empty.jpg").touch()
    sidecar_of(shoot / "1.jpg").write_text("[")
    user.drop(shoot)
    user.export(tmp_path / "out", "folder")
    lines = user.dialog().findChild(QPlainTextEdit).toPlainText().split("\n")
    assert lines == ["1.jpg: its saved edit, 1.jpg.flowlight, is damaged", "<b>empty.jpg: the file is empty"]
    assert len(list((tmp_path / "out").iterdir())) == 4


def test_an_export_shows_progress_and_can_be_cancelled(user, shoot, tmp_path, gate):
    user.drop(shoot)
    user.export(tmp_path / "out", "folder", wait=False)
    progress = user.window.status.exporting
    user.until(lambda: progress.bar.value() == 20)
    assert "1 of 5" in progress.note.text() and "left" in progress.note.text()
    user.press("Right +")
    assert user.screen().std() > 5
    user.click(progress.cancel)
    gate.set()
    user.until(lambda: not user.session.exporter.task.running)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["0.jpg"]
    assert "4 cancelled" in user.window.status.message.text()


def test_quitting_during_an_export_asks_first(user, shoot, tmp_path, gate):
    user.drop(shoot)
    user.export(tmp_path / "out", "folder", wait=False)
    user.window.close()
    user.click_button(user.dialog(), "Keep exporting")
    assert user.window.isVisible() and not user.session.exporter.task.cancelled
    user.window.close()
    user.click_button(user.dialog(), "Stop and quit")
    gate.set()
    user.until(lambda: not user.window.isVisible())
    assert {path.name for path in tmp_path.glob("out/*")} <= {"0.jpg"}


def test_a_locked_cards_exports_are_offered_the_pictures_folder(user, shoot, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _mode: path != shoot)  # permissions would not stop root
    monkeypatch.setattr(export_choices, "user_pictures_path", lambda: tmp_path / "Pictures")
    user.drop(shoot)
    user.press("Ctrl+E")
    user.rest()
    assert user.dialog().folder.text() == str(tmp_path / "Pictures" / "Exports" / "shoot")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_exports_land_in_a_folder_whose_name_is_not_utf_8(user, shoot):
    folder = shoot.rename(shoot.with_name(os.fsdecode(b"caf\xe9")))
    user.session.catalogue.open([folder / "0.jpg"])
    user.rest()
    user.press("Ctrl+E")
    user.click(user.dialog().confirm)
    user.until(lambda: not user.session.exporter.task.running)
    assert (folder / "Exports" / "0.jpg").exists()


@pytest.mark.parametrize("starts", [True, False])
def test_an_export_waits_for_the_engine_to_start_or_fail(launch, shoot, tmp_path, monkeypatch, starts):
    ready, make = threading.Event(), EngineLoader._make

    def make_slowly(loader):
        ready.wait()
        if not starts:
            raise DeviceError("there is no GPU")
        return make(loader)

    monkeypatch.setattr(EngineLoader, "_make", make_slowly)
    user = launch()
    user.drop(shoot, wait=False)
    user.until(user.window.commands["export"].isEnabled)
    user.export(tmp_path / "out", wait=False)
    ready.set()
    user.until(lambda: not user.session.exporter.task.running)
    assert (tmp_path / "out" / "0.jpg").exists() if starts else user.listed() == ["There is no GPU."]
