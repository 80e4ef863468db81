import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from engine.adjust.edit import REJECTED, Edit
from engine.files.metadata.facts import read_facts
from tests.app.window.driver import scene, write_photo
from tests.support.edits import saved_edit
from tests.support.shared import ROOT, shared


def test_drop_a_photo_move_t_both_ways_and_export(user, tmp_path):
    photo = write_photo(tmp_path / "a.jpg")
    before = photo.read_bytes()
    assert user.window.welcome.isVisible()
    user.drop(photo)
    assert "Flowlight" in user.window.windowTitle() and "a.jpg" in user.window.windowTitle()
    slider, brightness = user.window.panel.exposure.slider, []
    for value in (-100, 0, 100):
        user.slide(slider, value)
        brightness.append(user.screen().mean())
    assert brightness[0] + 10 < brightness[1] < brightness[2] - 10
    user.export(tmp_path / "out")
    assert np.asarray(Image.open(tmp_path / "out" / "a.jpg")).mean() == pytest.approx(brightness[2], abs=2)
    assert photo.read_bytes() == before


def test_a_whole_shoot(launch, shoot, tmp_path):
    user = launch()
    user.drop(shoot)
    user.press("5 Right X Right 3")
    user.slide(user.window.panel.rows["contrast"].slider, 10, 20, 40)
    user.press("Ctrl+] Ctrl+C Ctrl+A Ctrl+V")
    contrast = user.edit.contrast
    assert contrast == pytest.approx(0.4, abs=0.02)
    assert [entry.edit.contrast for entry in user.shoot.shown] == [contrast] * 5
    user.press("Ctrl+Z")
    assert [entry.edit.contrast for entry in user.shoot.shown] == [0, 0, contrast, 0, 0]
    user.press("Ctrl+Shift+Z")
    expected = [Edit(contrast=contrast, rating=rating) for rating in (5, REJECTED, 3, None, None)]
    expected[2] = Edit(contrast=contrast, rating=3, quarter_turns=1)
    assert [entry.edit for entry in user.shoot.shown] == expected

    user.export(tmp_path / "out", "folder")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["0.jpg", "2.jpg", "3.jpg", "4.jpg"]
    assert Image.open(tmp_path / "out" / "2.jpg").size == (200, 300)
    assert read_facts(tmp_path / "out" / "0.jpg").rating == 5
    assert "1 rejected" in user.window.status.message.text()

    user.saved()
    user.kill()
    user = launch()
    user.rest()
    user.click_button(user.window.welcome, "shoot")
    user.rest()
    assert [replace(entry.edit, pin=None) for entry in user.shoot.shown] == expected


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
def test_the_command_opens_a_window_whose_edits_survive_a_kill(application, qtbot, shoot):
    command = [sys.executable, ROOT / "main.py", shoot, "--device", "cpu"]
    with subprocess.Popen(command, env=os.environ | {"QT_SCALE_FACTOR": "1"}) as process:
        try:
            find = ["xdotool", "search", "--sync", "--onlyvisible", "--name", r"0\.jpg.*Flowlight"]
            subprocess.run(
                [*find, "windowfocus", "--sync", "key", "--window", "0", "4"], check=True, timeout=180
            )
            qtbot.waitUntil(lambda: saved_edit(shoot / "0.jpg") is not None, timeout=180_000)
        finally:
            process.kill()
    assert saved_edit(shoot / "0.jpg") == Edit(rating=4)


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_closing_the_terminal_saves_the_last_edit(application, shoot):
    script = """
import os, signal, sys
from app.cli import main
from app.state.editing import saver
from app.state import session

def rate_and_hang_up(self, start=session.Session.start):
    start(self)
    self.catalogue.opened.connect(lambda: (self.editor.rate(4), os.kill(os.getpid(), signal.SIGHUP)))
    self.catalogue.open(self.catalogue.opening or self.catalogue.paths)

signal.signal(signal.SIGHUP, signal.SIG_DFL)
saver.PAUSE, session.Session.start = 3600, rate_and_hang_up
sys.exit(main([sys.argv[1], "--device", "cpu"]))
"""
    subprocess.run([sys.executable, "-c", script, shoot], cwd=ROOT, check=True, timeout=180)
    assert saved_edit(shoot / "0.jpg") == Edit(rating=4)


@pytest.mark.parametrize("kind", ["jpeg", "noisy", "raw", "fusion"])
def test_the_screen_matches_the_export(user, tmp_path, kind, record_property):
    if kind == "raw":
        photo = Path(shutil.copy(shared("files/raw/canon_s40_colorchecker.CRW"), tmp_path))
    else:
        photo = write_photo(
            tmp_path / "a.jpg",
            scene((1200, 900), gain=0.08, noise=1.5) if kind == "noisy" else scene((1200, 900)),
        )
    user.drop(photo)
    changes = {"t": 0.7, "warmth": 0.2, "shadows": 0.3, "crop": (0.05, 0, 1, 0.9)}
    changes["fusion"] = float(kind == "fusion")
    user.session.editor.adjust(
        "Test", changes | ({"denoise": 0.9} if kind == "noisy" else {"straighten": 2.0, "denoise": 0.0})
    )
    user.export(tmp_path / "out", format="png")
    export = np.asarray(Image.open(next((tmp_path / "out").iterdir())))

    fit = user.screen()
    assert fit.shape[1] < export.shape[1]
    at_fit = np.abs(fit - cv2.resize(export, fit.shape[1::-1], interpolation=cv2.INTER_AREA)).mean()
    user.press("Z")
    close = user.screen()
    x, y, width, height = user.session.viewer.placement.region
    at_100 = np.abs(close - export[y : y + height, x : x + width]).mean()
    record_property("mean difference at fit and 100%", f"{at_fit:.2f}, {at_100:.2f}")
    assert at_fit < 2 and at_100 < 2
