import csv
import io

import numpy as np
import pytest
from PIL import Image

from app.cli import main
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
