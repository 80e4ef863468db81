import json
import queue
from pathlib import Path
from types import SimpleNamespace

import pytest

from app.state.exporting import export_choices
from app.state.jobs.workers import Workers
from app.state.shoot.preferences import Preferences
from engine.export.options import ExportOptions
from engine.library import preferences


@pytest.fixture
def workers(tmp_path, monkeypatch):
    monkeypatch.setattr(preferences, "user_config_path", lambda *_, **__: tmp_path)
    posted = queue.SimpleQueue()
    yield (workers := Workers(SimpleNamespace(post=posted.put, take=posted.get)))
    workers.stop()


def finish(workers):
    while workers.busy:
        workers.loop.take()()


def test_two_windows_keep_each_others_presets_and_recent_folders(workers):
    windows = {name: Preferences(workers) for name in ("first", "second")}
    for name, window in windows.items():
        window.add_recent([Path(name)])  # before it has read anything
        export_choices.set_preset(window, name, ExportOptions(quality=50))
        finish(workers)
    (later := Preferences(workers)).load()
    finish(workers)
    assert (later.now.recent, set(later.now.export_presets)) == (["second", "first"], set(windows))


def test_preferences_that_cannot_be_written_are_reported_and_still_used(workers, tmp_path):
    (tmp_path / "window.json").mkdir()
    window, failures = Preferences(workers), []
    window.failed.connect(failures.append)
    window.set(display_profile="p3")
    finish(workers)
    assert len(failures) == 1 and window.written and window.now.display_profile == "p3"


GALLERY = {"Gallery": {"quality": 88}}


@pytest.mark.parametrize(
    ("content", "presets"),
    [
        (json.dumps({"export_presets": GALLERY})[:-2], {}),
        ("[1]", {}),
        ("[" * 99_999, {}),
        (json.dumps({"recent": [1], "watch_folders": "no", "export_presets": GALLERY}), GALLERY),
        (json.dumps({"export_presets": {"Bad": 7, **GALLERY}}), GALLERY),
    ],
    ids=["cut off", "a list", "too deep", "bad values", "a bad preset"],
)
def test_a_damaged_file_is_kept_and_what_is_sound_in_it_is_used(workers, tmp_path, content, presets):
    (tmp_path / "window.json").write_text(content)
    window, told = Preferences(workers), []
    window.damaged.connect(told.append)
    window.add_recent([Path("shoot")])
    finish(workers)
    (kept,) = tmp_path.glob("window.kept-*.json")
    assert kept.read_text() == content and len(told) == 1 and str(kept) in told[0]
    assert (window.now.recent, window.now.export_presets) == (["shoot"], presets)


def test_a_later_releases_preferences_are_passed_on(workers, tmp_path):
    (path := tmp_path / "window.json").write_text(json.dumps({"grid_size": 3}), "utf-8-sig")
    Preferences(workers).set(show_arrivals=True)
    finish(workers)
    assert json.loads(path.read_text())["grid_size"] == 3 and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "bad", [{"quality": "high"}, {"bits": 16}, {"format": 7}, {"name": "{nonsense}"}, {"keep_location": "no"}]
)
def test_a_preset_that_cannot_be_used_is_kept_but_not_offered(workers, tmp_path, bad):
    stored = {"export_presets": {"Bad": bad, **GALLERY}, "export_options": bad}
    (tmp_path / "window.json").write_text(json.dumps(stored))
    (window := Preferences(workers)).set(show_arrivals=True)
    finish(workers)
    offered = export_choices.presets(window)
    assert "Bad" not in offered and offered["Gallery"] == ExportOptions(quality=88)
    assert export_choices.last_options(window) == ExportOptions()
    assert json.loads((tmp_path / "window.json").read_text())["export_presets"]["Bad"] == bad
