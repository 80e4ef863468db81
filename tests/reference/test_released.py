"""What each release stored still opens, and gives the pictures that it gave."""

import json
import os
import queue
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from app.state.exporting import export_choices
from app.state.jobs.workers import Workers
from app.state.shoot.preferences import Preferences
from engine.files.read import read_photo
from engine.library.styles import read_style, style_names, style_path
from engine.tools.learning.distance import delta_e
from tests.support.shared import ROOT, shared

MAIN = ROOT / "main.py"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs XDG_DATA_HOME and XDG_CONFIG_HOME")


@pytest.fixture(params=["0.3.0"])
def release(request, tmp_path, monkeypatch):
    """A copy, which stands in for the user's own folders."""
    copy = shutil.copytree(
        shared(f"released/{request.param}"), tmp_path / "copy", copy_function=shutil.copyfile
    )
    for folder, _, _ in os.walk(copy):
        Path(folder).chmod(0o755)
    monkeypatch.setenv("XDG_DATA_HOME", str(copy / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(copy / "config"))
    return copy


def test_the_same_command_gives_the_same_pictures(release):
    words = ["export", "photos", "-o", "again", "--long-edge", "384", "--quality", "95"]
    done = subprocess.run([sys.executable, MAIN, *words], cwd=release, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    then, now = (
        {path.name: read_photo(path).pixels for path in (release / folder).glob("*.jpg")}
        for folder in ("exports", "again")
    )
    assert now.keys() == then.keys()
    distances = {name: delta_e(then[name], now[name]) for name in then}
    assert np.mean([*distances.values()]) < 1.5 and max(distances.values()) < 3, distances


def test_the_stored_style_opens(release):
    assert "matte" in style_names() and read_style(style_path("matte"))


def test_the_stored_presets_open_whole(release):
    stored = json.loads((release / "config/flowlight/window.json").read_text())["export_presets"]
    posted = queue.SimpleQueue()
    workers = Workers(SimpleNamespace(post=posted.put))
    (preferences := Preferences(workers)).load()
    while workers.busy:
        posted.get()()
    workers.stop()
    opened = export_choices.presets(preferences)
    for name, options in stored.items():
        assert options.items() <= asdict(opened[name]).items()
