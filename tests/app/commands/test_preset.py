from itertools import count

import numpy as np
import pytest
from PIL import Image

from engine.adjust.edit import Edit
from engine.files.read import read_photo
from engine.library.presets.shelf import find_preset
from tests.support.commands import run
from tests.support.edits import save
from tests.support.lines import askew, seascape
from tests.support.pictures import write_picture
from tests.support.xmp import write_xmp


@pytest.fixture
def photo(tmp_path):
    return write_picture(tmp_path / "a.png")


@pytest.fixture
def export(photo, tmp_path):
    folders = (tmp_path / f"out{number}" for number in count())

    def export(*words):
        status, said = run("export", photo, "-o", folder := next(folders), "--format", "png", *words)
        assert status == 0, said
        return read_photo(folder / "a.png").pixels.astype(int)

    return export


def test_an_option_beats_a_preset_which_beats_the_saved_edit(photo, export):
    assert run("preset", "save", "My / look", "--contrast", "0.8", "--saturation", "-0.6")[0] == 0
    wanted = export("--t", "0.3", "--contrast", "0.8", "--saturation", "0.2")
    save(photo, Edit(t=0.3, contrast=-0.4))
    assert np.array_equal(export("--saturation", "0.2", "--preset", "my / LOOK"), wanted)
    half = export("--preset", "My / look", "--preset-strength", "0.5")
    assert abs(half - export("--contrast", "0.2", "--saturation", "-0.3")).max() <= 1
    assert np.array_equal(export("--preset", "My / look", "--preset-strength", "0"), export())


def test_a_faint_preset_stays_near_auto(export):
    run("preset", "save", "Dim", "--t", "-2")
    faint = export("--preset", "Dim", "--preset-strength", "0.01")
    assert 0 < (export() - faint).mean() < 4


def test_a_lightroom_file_applies_and_says_once_what_it_loses(photo, export, tmp_path):
    file = write_xmp(tmp_path / "look.xmp", Exposure2012=-1, LensProfileEnable=1)
    _, said = run("export", photo, write_picture(tmp_path / "b.png"), "-o", tmp_path / "o", "--preset", file)
    assert [line for line in said if "lens" in line] == ["look: not carried over: lens corrections"]
    assert export("--preset", file).mean() < export().mean() - 15
    assert np.array_equal(export("--preset", file, "--t", "auto"), export())


def test_presets_are_saved_from_a_photo_imported_listed_renamed_and_deleted(photo, tmp_path, capsys):
    save(photo, Edit(contrast=0.5, shadows_offset=0.1, straighten=2.0, rating=3))
    assert run("preset", "save", "Mine", "--from", photo)[0] == 0
    assert find_preset("Mine").settings == {"contrast": 0.5, "shadows_offset": 0.1}
    assert run("preset", "save", "Mine", "--from", photo, "--only", "straighten,grain")[0] == 2
    assert run("preset", "save", "Mine", "--from", photo, "--only", "straighten,grain", "--replace")[0] == 0
    assert find_preset("Mine").settings == {"straighten": 2, "grain": 0}
    assert run("preset", "import", write_xmp(tmp_path / "Film.xmp", Vibrance=5)) == (0, ["imported “Film”"])
    assert run("preset", "rename", "film", "Slide")[0] == run("preset", "delete", "mine")[0] == 0
    run("preset", "list")
    names = [line.split("\t")[0] for line in capsys.readouterr().out.splitlines()]
    assert {"Slide", "Vivid"} <= set(names) and not {"Film", "Mine"} & set(names)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["--preset", "Vivd"], "did you mean “Vivid”"),
        (["--preset", "gone.xmp"], "cannot be read"),
        (["--preset-strength", "0.5"], "needs --preset"),
        (["--preset", "Vivid", "--preset-strength", "nan"], "between 0 and 2"),
        (["--level", "--straighten", "2"], "cannot be given too"),
        (["--flip", "over"], "horizontal, vertical or both"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(words, why, photo, tmp_path):
    status, [said] = run("export", photo, "-o", tmp_path / "out", *words)
    assert status == 2 and why in said and not (tmp_path / "out").exists()


def test_a_saved_crop_follows_a_flip(photo, export):
    save(photo, Edit(t=0.0, amount=0.0, denoise=0.0, crop=(0, 0, 0.5, 0.5), quarter_turns=1))
    assert np.array_equal(export("--flip", "horizontal"), export()[:, ::-1])


def test_level_straightens_a_horizon_and_says_where_there_is_none(photo, export, tmp_path):
    Image.new("RGB", (90, 60), "grey").save(photo)
    assert "no clear lines" in run("export", photo, "-o", tmp_path / "o", "--upright")[1][0]
    Image.fromarray(askew(seascape(), straighten=4)).save(photo)
    sky = (export("--level", "--t", "0", "--amount", "0")[..., 0] > 100).sum(0)
    assert np.ptp(sky) <= 1
