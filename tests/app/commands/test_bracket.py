from unittest.mock import Mock

import pytest

from engine.adjust.edit import NEUTRAL
from engine.develop.denoising import Noise
from engine.files.formats.bitmap import Jpeg
from engine.files.metadata.facts import read_facts
from engine.files.metadata.tags import read_tags
from engine.files.read import read_photo
from engine.files.scan import Source
from engine.library.edits.opening import starting_edit
from engine.models.illumflow.path import LightPath
from tests.support.brackets import stops, textured, write_bracket
from tests.support.commands import run
from tests.support.exporting import contents
from tests.support.pictures import write_picture


def test_frames_are_named_labelled_and_made_from_one_read(tmp_path, monkeypatch):
    [photo] = write_bracket(tmp_path / "in", [0], tags={"Exif.Photo.ShutterSpeedValue": "6644/1000"})
    calls = Mock()
    for owner, name in ((Jpeg, "decode"), (LightPath, "__init__"), (Noise, "_fill")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args, real=real, **more: calls() and real(*args, **more))
    out, options = tmp_path / "out", ("--format", "tiff", "--bits", 16, "--denoise", 0.5)
    assert run("bracket", photo.parent, "-o", out, "--ev=-2,-0,1.5", *options)[0] == 0
    assert calls.call_count == 3 and len(contents(out)) == 3
    middle = read_photo(out / "00_+0.0EV.tif").pixels
    for label in (-2, 0, 1.5):
        path = out / f"00_{label:+.1f}EV.tif"
        facts, pixels, exif = read_facts(path), read_photo(path).pixels, read_tags(path).exif
        assert pixels.dtype == "uint16" and stops(middle, pixels) == pytest.approx(label, abs=0.2)
        assert facts.exposure_bias == label and facts.exposure_time == pytest.approx(0.01 * 2**label, 1e-4)
        assert "Synthetic" in exif["Exif.Photo.UserComment"] and "Exif.Photo.ShutterSpeedValue" not in exif
        assert facts.camera == "Acme One" and starting_edit(Source(path)) == NEUTRAL


def test_a_stop_out_of_reach_and_a_bad_file_each_get_one_line(tmp_path):
    write_picture(tmp_path / "pale.png", 220 + textured() // 10)
    (tmp_path / "bad.jpg").write_text("no picture")
    status, lines = run("bracket", tmp_path, "-o", tmp_path / "out", "--ev=-1,0,3")
    assert status == 1 and sorted(contents(tmp_path / "out")) == ["pale_+0.0EV.jpg", "pale_-1.0EV.jpg"]
    assert sum("bad.jpg" in line for line in lines) == sum("cannot reach +3.0 EV" in x for x in lines) == 1
    assert lines[-1] == "Exported 2 of 6 frames; 4 failed."
    assert read_facts(tmp_path / "out/pale_-1.0EV.jpg").exposure_time == pytest.approx(1 / 250)


def test_frames_and_their_fusion_are_skipped_the_second_time_and_found_as_a_set(tmp_path):
    write_bracket(tmp_path, [0])
    command = ("bracket", tmp_path, "-o", tmp_path, "--write", "both", "--name", "{sequence:02}")
    assert run(*command)[0] == 0
    written = contents(tmp_path)
    assert sorted(written) == ["00.jpg", "01_+0.0EV.jpg", "01_+2.0EV.jpg", "01_-2.0EV.jpg", "01_fused.jpg"]
    assert "skipped 4" in run(*command, "--if-exists", "skip")[1][-1] and contents(tmp_path) == written
    assert run("fuse", "--sets", tmp_path, "-o", tmp_path / "out")[1][-1] == "Exported 1 of 1 fusion."


@pytest.mark.parametrize(
    "options", ["--ev=5", "--ev=nan", "--ev=", "--ev=1,x", "--ev=1,1.01", "--ev=1 --write=both", "--fusion=2"]
)
def test_bad_options_are_refused_in_a_line(tmp_path, options):
    status, lines = run("bracket", *write_bracket(tmp_path, [0]), "-o", tmp_path / "out", *options.split())
    assert (status, len(lines)) == (2, 1) and not (tmp_path / "out").exists()
