import numpy as np
import pytest

from app.state.viewing.engine_loader import _with_styles
from engine.adjust.edit import STYLES
from engine.develop.developer import Developer
from engine.files.read import read_photo
from engine.library.styles import install_style, style_names, style_path
from engine.tools.learning.distance import delta_e
from tests.engine.tools.learning.looks import finished, teal_and_orange
from tests.engine.tools.learning.shoots import original, write_shoot
from tests.support.commands import run
from tests.support.pictures import write_picture


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def test_a_look_is_learnt_reported_and_exported(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("engine.tools.learning.learn.STEPS", 250)
    monkeypatch.setattr("engine.tools.learning.fitting._PIXELS", 2048)
    monkeypatch.setattr("engine.tools.learning.fitting._STEPS", 3)
    before, after = write_shoot(tmp_path, teal_and_orange, 13)
    write_picture(after / "0.png", original(0)[:, :90])
    (before / "1.png").write_bytes(b"not a picture")
    (after / "2.png").unlink()
    files = {path: path.read_bytes() for folder in (before, after) for path in folder.iterdir()}

    sheet = tmp_path / "sheet.jpg"
    status, said = run("learn", "--before", before, "--after", after, "--name", "My look", "--sheet", sheet)
    assert status == 0
    for name, why in (("0.png", "cropped"), ("1.png", "the original cannot be"), ("2.png", "no export")):
        assert any(line.startswith(f"{before / name}: left out") and why in line for line in said)
    assert "from 8 pairs. On 2 pairs set aside" in capsys.readouterr().out
    assert read_photo(sheet).size == (3 * (144 + 8), 2 * (96 + 8))
    assert files == {path: path.read_bytes() for folder in (before, after) for path in folder.iterdir()}

    unseen = {seed: original(seed) for seed in range(100, 105)}
    paths = [write_picture(tmp_path / "new" / f"{seed}.png", pixels) for seed, pixels in unseen.items()]
    assert run("export", *paths, "-o", tmp_path / "out", "--style", "My look", "--format", "png")[0] == 0
    wanted = np.vstack([finished(pixels, teal_and_orange) for pixels in unseen.values()])
    styled = np.vstack([read_photo(tmp_path / "out" / path.name).pixels for path in paths])
    assert delta_e(styled, wanted) < delta_e(np.vstack(list(unseen.values())), wanted) / 4


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("--before before --after after --name mine", "at least 5 usable pairs, and found 3"),
        ("--before before --after before --name mine", "two folders"),
        ("--before nowhere --after after --name mine", "not a folder"),
        ("--before before --after . --name mine", "holds no photos"),
        ("--before before --after after --name ../mine", "cannot name a style"),
        ("--before before --after after --name mine --sheet before/0.png", "already there"),
        ("--before before --after after", "all needed"),
        ("--install before/0.png", "not a style"),
        ("--install nothing.safetensors", "no such file"),
    ],
)
def test_bad_usage_says_why_and_saves_nothing(tmp_path, monkeypatch, words, why):
    write_shoot(tmp_path, teal_and_orange, 3)
    monkeypatch.chdir(tmp_path)
    status, said = run("learn", *words.split())
    assert status == 2 and why in said[-1] and style_names() == STYLES


def test_a_colleagues_style_is_installed_once():
    words = "learn", "--install", style_path("underwater"), "--name", "anna"
    assert [run(*words)[0], run(*words)[0], run(*words, "--replace")[0]] == [0, 2, 0]
    assert style_names() == (*STYLES, "anna")


def test_a_damaged_style_does_not_stop_the_window():
    for name in ("sound", "damaged"):
        install_style(style_path("underwater"), name)
    style_path("damaged").write_bytes(b"")
    assert set(_with_styles(Developer("cpu"))[1]) == {*STYLES, "sound"}
