import json

import msgspec
import numpy as np
import pytest

from engine.export.options import ExportOptions
from engine.files.read import read_photo
from tests.engine.pictures import darkened, portrait
from tests.support.commands import run
from tests.support.dng import write_picture_as_dng
from tests.support.pictures import write_picture
from tests.support.shared import shared


@pytest.fixture
def made(tmp_path_factory):
    def made(*words):
        out = tmp_path_factory.mktemp("out")
        assert run(*words, "-o", out, "--format", "png")[0] == 0
        return read_photo(next(out.iterdir())).pixels.astype(float)

    return made


def crispness(pixels):
    return np.diff(pixels, axis=0).std()


def test_output_sharpening_is_off_unless_asked_and_stronger_for_print(tmp_path, made):
    export = "export", write_picture(tmp_path / "a.png", portrait(600, 400)), "--long-edge", 200
    off, screen, paper = (made(*export, "--sharpen-for", use) for use in ("off", "screen", "print"))
    assert np.array_equal(made(*export), off)
    assert 1.05 * crispness(off) < crispness(screen) < crispness(paper)
    status, lines = run(*export, "-o", tmp_path / "out", "--sharpen-for", "wall")
    assert status == 2 and "off, screen, print" in lines[0]


def test_an_export_preset_of_0_3_opens_whole_and_unsharpened():
    stored = json.loads(shared("released/0.3.0/config/flowlight/window.json").read_text())
    gallery = stored["export_presets"]["Gallery"]
    assert vars(msgspec.convert(gallery, ExportOptions)) == gallery | {"sharpen_for": "off"}


def test_a_photos_own_fusion_gets_its_effects_once(tmp_path, made):
    photo = write_picture(tmp_path / "a.png", portrait())
    fuse, effects = ("bracket", photo, "--write", "fusion", "--ev=-1,0,1"), ("--grain", 1, "--vignette", -1)
    plain = write_picture(tmp_path / "plain.png", made(*fuse).astype(np.uint8))
    afterwards = made("export", plain, "--t", 0, "--amount", 0, "--denoise", 0, *effects)
    assert abs(made(*fuse, *effects) - afterwards).mean() < 1


def test_a_fusion_of_raws_is_sharpened_as_they_would_be(tmp_path):
    frames = [write_picture_as_dng(tmp_path / f"{gain}.dng", darkened(portrait(), gain)) for gain in (0.5, 1)]
    for name, options in (("auto.png", ()), ("soft.png", ("--sharpen", 0))):
        assert run("fuse", *frames, "-o", tmp_path / name, *options)[0] == 0
    auto, soft = (read_photo(tmp_path / name).pixels.astype(float) for name in ("auto.png", "soft.png"))
    assert crispness(auto) > 1.05 * crispness(soft)
