"""Everything that knows of a setting learns of it from the list of adjustments."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from app.commands.options import add_edit_options, apply_edit_options
from engine.adjust.edit import ADJUSTMENTS, Edit
from engine.files.read import read_photo
from scripts import settings_table
from tests.support.commands import run
from tests.support.edits import save, saved_edit
from tests.support.pictures import write_picture
from tests.support.shared import ROOT


def parsed(*words):
    add_edit_options(parser := argparse.ArgumentParser())
    return apply_edit_options(parser.parse_args(words), Edit(t=1.0))


@pytest.mark.parametrize("name", [name for name, one in ADJUSTMENTS.items() if one.limits])
def test_every_number_is_an_option_with_its_limits(name, tmp_path):
    option, (low, high) = f"--{name.replace('_', '-')}", ADJUSTMENTS[name].limits
    assert [getattr(parsed(option, f"{limit:g}"), name) for limit in (low, high)] == [low, high]
    status, [said] = run("export", tmp_path, "-o", tmp_path / "out", option, f"{high + 1:g}")
    assert status == 2 and f"{name} must be" in said


def test_auto_and_a_crop_are_typed_as_they_read():
    assert parsed("--t", "auto", "--crop", "0.1,0,0.9,1") == Edit(crop=(0.1, 0, 0.9, 1))


@pytest.mark.parametrize("words", [("--crop", "1,2"), ("--crop", "0.5,0,0.2,1"), ("--warmth", "nan")])
def test_a_bad_value_gets_the_right_form(words, tmp_path):
    status, [said] = run("export", tmp_path, "-o", tmp_path / "out", *words)
    assert status == 2 and ADJUSTMENTS[words[0][2:]].values in said


def test_an_option_applies_to_a_saved_edit_that_leaves_its_setting_out(tmp_path):
    save(photo := write_picture(tmp_path / "a.png"), Edit(rating=3))
    assert apply_edit_options(argparse.Namespace(warmth=0.5), saved_edit(photo)) == Edit(rating=3, warmth=0.5)


def test_each_file_is_listed_and_lies_with_its_group():
    files = {path.stem: path.parent.name for path in (ROOT / "engine/adjust/settings").rglob("[a-z]*.py")}
    assert files == {name: one.group.lower() for name, one in ADJUSTMENTS.items()}


def test_the_table_in_the_docs_is_up_to_date():
    assert settings_table.PAGE.read_text("utf-8") == settings_table.page()


def test_the_walk_through_for_contributors_gives_a_whole_adjustment(tmp_path):
    """In a copy of the source, with its one file and its one line."""
    for folder in ("app", "engine"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "assets").symlink_to(ROOT / "assets")
    file, line = re.findall(r"```python\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text("utf-8"), re.DOTALL)[
        :2
    ]
    (tmp_path / "engine/adjust/settings/tone/fade.py").write_text(textwrap.dedent(file))
    listing, last = tmp_path / "engine/adjust/edit.py", '_adjustment("tone.contrast")\n'
    listing.write_text(listing.read_text().replace(last, f"{last}    {line.strip()}\n"))
    photo = write_picture(tmp_path / "a.png")
    script = """
from pathlib import Path
from PySide6.QtWidgets import QApplication
from app.cli import main
from app.state.editing.editor import USUAL_GROUPS
from app.window.main_window import MainWindow
from engine.adjust.edit import Edit
from tests.support.edits import save, saved_edit

application = QApplication([])
assert "fade" in MainWindow("cpu").panel.rows and "Fade" in USUAL_GROUPS
assert main("export a.png -o out --format png --t 0 --amount 0 --denoise 0 --fade 1".split()) == 0
save(Path("a.png"), Edit(fade=0.5))
assert saved_edit(Path("a.png")).fade == 0.5
"""
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert read_photo(tmp_path / "out/a.png").pixels.min() > read_photo(photo).pixels.min() + 20
