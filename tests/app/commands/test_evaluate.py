import csv
import io

import numpy as np
import pytest
from PIL import Image

from app.cli import main
from engine.core.colour import decode_srgb, encode_srgb
from engine.core.ops import NUMPY
from tests.engine.pictures import portrait

NEUTRAL = ["--t", "0", "--amount", "0", "--denoise", "0", "--no-lpips"]


def table(capsys):
    return {
        row["photo"]: row for row in csv.DictReader(capsys.readouterr().out.splitlines(), dialect="excel-tab")
    }


@pytest.fixture
def pairs(tmp_path):
    for side, shade in (("input", 0), ("target", 10)):
        (tmp_path / side).mkdir()
        Image.fromarray(portrait() // 2 + shade).save(tmp_path / side / "a.png")
    return tmp_path


def test_scores_and_sheets(pairs, capsys):
    for _ in range(2):
        assert main(["evaluate", str(pairs), "-o", str(pairs / "report"), *NEUTRAL]) == 0
        mean = table(capsys)["mean"]
    assert float(mean["PSNR"]) == pytest.approx(20 * np.log10(25.5), abs=0.01)
    assert 0.5 < float(mean["SSIM"]) < 1
    assert 2 < float(mean["dE2000"]) < 5
    assert sorted(path.name for path in (pairs / "report").iterdir()) == ["sheet-1.jpg", "sheet-2.jpg"]


def test_a_plain_folder_is_scored_against_itself(pairs, capsys):
    assert main(["evaluate", str(pairs / "input"), *NEUTRAL]) == 0
    assert float(table(capsys)["a.png"]["dE2000"]) == 0


def test_a_bad_pair_is_named_and_the_rest_are_scored(pairs, capsys):
    Image.fromarray(portrait(50, 50)).save(pairs / "input" / "b.png")
    Image.fromarray(portrait(60, 50)).save(pairs / "target" / "b.png")
    assert main(["evaluate", str(pairs), *NEUTRAL]) == 1
    output = capsys.readouterr()
    assert "b.png: its target differs in size" in output.err
    assert "a.png" in output.out


def test_a_crop_is_scored_against_a_cropped_target(pairs, capsys):
    Image.fromarray(picture := portrait(60, 60)).save(pairs / "input" / "a.png")
    Image.fromarray(picture[:, 30:]).save(pairs / "target" / "a.png")
    assert main(["evaluate", str(pairs), "--crop", "0.5,0,1,1", *NEUTRAL]) == 0
    mean = table(capsys)["mean"]
    assert float(mean["dE2000"]) == float(mean["stops"]) == 0


def test_a_name_that_the_outputs_encoding_lacks_is_escaped(tmp_path, monkeypatch):
    Image.fromarray(portrait()).save(tmp_path / "海.png")
    monkeypatch.setattr("sys.stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert main(["evaluate", str(tmp_path), *NEUTRAL]) == 0
    assert rb"\u6d77.png" in pipe.buffer.getvalue()


def measured(capsys, folder, measure, *options):
    assert main(["evaluate", str(folder), "--measure", measure, *options]) == 0
    rows = table(capsys)
    return {label: {k: float(v) for k, v in row.items() if k != "photo"} for label, row in rows.items()}


def save_exposed(path, stops):
    path.parent.mkdir(exist_ok=True)
    light = decode_srgb(NUMPY, np.linspace(0.2, 0.7, 64 * 64 * 3).reshape(64, 64, 3)) * 2.0**stops
    Image.fromarray((255 * encode_srgb(NUMPY, light).clip(0, 1)).round().astype(np.uint8)).save(path)


def test_no_edit_removes_nothing_and_moves_nothing(pairs, capsys):
    largest = measured(capsys, pairs / "input", "removed", *NEUTRAL)["largest"]
    assert len(largest) == 8
    assert set(largest.values()) == {0}


def test_an_edit_that_drops_colour_removes_casts_but_not_darkness(pairs, capsys):
    mean = measured(capsys, pairs / "input", "removed", *NEUTRAL, "--saturation", "-1")["mean"]
    assert min(mean["warm %"], mean["cool %"]) > 60 > 30 > mean["-1.5 stops %"]
    assert mean["moved dE2000"] > 3


def test_only_frames_that_are_1_to_1_5_stops_off_count(tmp_path, capsys):
    for scene, frames in {"a": (-1.2, 0, 2), "b": (-2, -0.5, 0, 1.2)}.items():
        for stops in frames:
            save_exposed(tmp_path / scene / f"{stops}.png", stops)
    rows = measured(capsys, tmp_path, "brackets", *NEUTRAL)
    np.testing.assert_equal([*rows["a"].values()], [0, np.nan, 0])
    np.testing.assert_equal([*rows["b"].values()], [np.nan, 0, 0])
    assert set(rows["mean"].values()) == {0}


def test_shade_is_lifted_by_the_stops_that_the_slider_gives(tmp_path, capsys):
    save_exposed(tmp_path / "dim.png", -3)
    Image.new("RGB", (40, 40), "white").save(tmp_path / "white.png")
    rows = measured(capsys, tmp_path, "shade", *NEUTRAL, "--t", "-1")
    assert -2 < rows["mean"]["lifted stops"] == rows["dim.png"]["lifted stops"] < -1
    assert rows["white.png"]["shade %"] == 0


def test_flicker_is_a_lamps_effect_or_the_largest_rise_in_a_series(tmp_path, capsys):
    shots = {"lamp/0_off": 0, "lamp/0_on": -0.5, "a_1": 0, "a_2": -1, "a_3": -0.7, "b_1": 0, "b_2": -0.2}
    for name, stops in shots.items():
        save_exposed(tmp_path / f"{name}.png", stops)
    rows = measured(capsys, tmp_path, "flicker", *NEUTRAL)
    assert rows["largest"] == pytest.approx({"lamp stops": 0.5, "rise stops": 0.3}, abs=0.03)
    assert rows["b_1.png"]["rise stops"] == pytest.approx(-0.2, abs=0.03)


def test_denoising_gains_on_a_noisy_pair(pairs, capsys):
    clean = portrait(256, 256)
    noisy = (clean + np.random.default_rng(0).normal(0, 10, clean.shape)).clip(0, 255).astype(np.uint8)
    for side, pixels in (("input", noisy), ("target", clean)):
        Image.fromarray(pixels).save(pairs / side / "a.png")
    mean = measured(capsys, pairs, "denoise")["mean"]
    assert min(mean["gain dB"], mean["gain alone dB"]) > 1
    assert mean["strength"] > mean["strength on target"]
    assert set(measured(capsys, pairs, "denoise", "--denoise", "0")["mean"].values()) == {0}


def test_a_measure_names_a_damaged_photo_and_takes_the_rest(pairs, capsys):
    (pairs / "input" / "b.jpg").write_bytes(b"not a photo")
    assert main(["evaluate", str(pairs / "input"), "--measure", "time"]) == 1
    output = capsys.readouterr()
    assert "b.jpg" in output.err
    assert "analysis ms\na.png" in output.out


@pytest.mark.parametrize(
    "options",
    [["brackets"], ["flicker"], ["denoise"], ["shade", "-o", "sheets"], ["shade", "--crop", "0.5,0,1,1"]],
)
def test_a_measure_refuses_what_it_cannot_take(pairs, options):
    assert main(["evaluate", str(pairs / "input"), "--measure", *options]) == 2
