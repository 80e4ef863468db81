from types import SimpleNamespace

import numpy as np
import pytest

from engine.files.metadata.facts import read_facts
from engine.files.metadata.tags import read_tags
from engine.files.read import read_photo
from tests.engine.pictures import noisy
from tests.support import dng
from tests.support.brackets import psnr, textured, unit, with_gain, write_bracket
from tests.support.commands import run
from tests.support.exporting import contents
from tests.support.pictures import CAMERA_TAGS, shown, write_picture
from tests.support.shared import shared

NEUTRAL = ("--t", 0, "--amount", 0, "--denoise", 0)


def test_the_neutral_fusion_is_the_papers(tmp_path):
    folder = shared("data/fmmef_reference")
    assert run("fuse", *folder.glob("input*"), "-o", tmp_path / "f.png", *NEUTRAL)[0] == 0
    assert psnr(read_photo(tmp_path / "f.png").pixels, read_photo(folder / "fused16.png").pixels) > 32


def test_any_order_gives_one_picture_with_the_middle_frames_details(tmp_path):
    frames = write_bracket(tmp_path, (2, -2, 0), tags={"Exif.GPSInfo.GPSLatitudeRef": "N"})
    for name, order in (("a.jpeg", frames), ("b.JPG", frames[::-1])):
        assert run("fuse", *order, "-o", tmp_path / "out" / name)[0] == 0
    first, second = tmp_path / "out/a.jpeg", tmp_path / "out/b.JPG"
    assert np.array_equal(read_photo(first).pixels, read_photo(second).pixels)
    assert read_facts(first) == read_facts(frames[2]) and not any(
        "GPS" in key for key in read_tags(first).exif
    )


def test_only_its_own_earlier_fusion_is_overwritten_and_that_is_never_a_frame(tmp_path):
    frames = write_bracket(tmp_path)
    other = write_picture(tmp_path / "out/mine.jpg")
    originals = contents(tmp_path)
    for target in (frames[0], other, frames[0]):
        status, lines = run("fuse", *frames, "-o", target, "--if-exists", "overwrite")
        assert status == 0 and f"the fusion is {target.stem} (2).jpg" in lines[1]
    after = contents(tmp_path)
    assert after.items() >= originals.items() and len(after) == len(originals) + 2
    assert run("fuse", *tmp_path.glob("*.jpg"), "-o", tmp_path / "again.jpg")[0] == 0
    assert (tmp_path / "again.jpg").read_bytes() == after["00 (2).jpg"]


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (textured(150, 120), "differ in size: 00.jpg is 160x120, and odd.png is 150x120"),
        (textured(120, 160), "differ in size"),
        (textured(seed=5), "different scenes"),
        (None, "odd.png cannot be used: the file cannot be read"),
    ],
)
def test_a_frame_that_does_not_belong_is_named(tmp_path, odd, words):
    path = tmp_path / "odd.png" if odd is None else write_picture(tmp_path / "odd.png", odd)
    status, lines = run("fuse", *write_bracket(tmp_path), path, "-o", tmp_path / "out/f.jpg")
    assert status == 1 and words in lines[0] and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("count", "options"),
    [(1, "f.jpg"), (16, "f.jpg"), (2, "f"), (2, "f.gif"), (2, "f.jpg --format=png"), (2, "f.jpg --bits=16")],
)
def test_bad_usage_gets_one_line(tmp_path, count, options):
    name, *more = options.split()
    frames = [tmp_path / f"{number}.jpg" for number in range(count)]
    status, lines = run("fuse", *frames, "-o", tmp_path / name, *more)
    assert (status, len(lines)) == (2, 1) and not contents(tmp_path)


def test_frames_too_large_for_the_memory_are_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=100_000))
    monkeypatch.delattr("engine.files.formats.bitmap.Bitmap.decode")
    status, lines = run("fuse", *write_bracket(tmp_path), "-o", tmp_path / "f.jpg")
    assert status == 1 and "GB is free" in lines[0]


def test_noise_is_taken_out_before_it_is_taken_for_detail(tmp_path):
    scene = np.repeat(np.repeat(textured(8, 6), 20, 0), 20, 1)
    for folder, levels in (("clean", 0), ("noisy", 6)):
        for stop in (-1, 1):
            write_picture(tmp_path / folder / f"{stop}.png", noisy(with_gain(scene, stop), levels, stop + 1))

    def fused(folder, denoise):
        path = tmp_path / f"{folder}{denoise}.png"
        run("fuse", tmp_path / folder, "-o", path, "--t", 0, "--amount", 0, "--denoise", denoise)
        return read_photo(path).pixels

    clean = fused("clean", 0)
    assert psnr(fused("noisy", "auto"), clean) > psnr(fused("noisy", 0), clean) + 2


def test_raws_share_one_white_balance_and_their_jpegs_count_once(tmp_path, monkeypatch):
    light, usual = 0.3 * unit(textured()) ** 2, dng.rationals

    def shoot(folder, drift):
        for place, stop in enumerate((0, -2, 2)):
            stated = np.array([1 + drift * stop, 1, 1 - drift * stop])
            monkeypatch.setattr(
                dng,
                "rationals",
                lambda code, values, *kind, by=stated: usual(
                    code, values * by if code == 50728 else values, *kind
                ),
            )
            dng.write_dng(folder / f"{place}.dng", light * 2.0**stop, tags=[usual(33434, 0.01 * 2**stop)])
            write_picture(folder / f"{place}.jpg", tags=CAMERA_TAGS)
        status, lines = run("fuse", "--sets", *sorted(folder.iterdir()), "-o", folder / "out", *NEUTRAL)
        assert status == 0 and lines[0].endswith("0.dng: a bracket with 1.dng, 2.dng") and len(lines) == 3
        return shown(read_photo(folder / "out/0_fused.jpg"))

    assert psnr(shoot(tmp_path / "drifting", 0.1), shoot(tmp_path / "fixed", 0)) > 50


def test_sets_lists_what_is_left_over_and_a_second_run_adds_nothing(tmp_path):
    write_bracket(tmp_path, (0, -2, 2, 0, -2, 2))
    [single] = write_bracket(tmp_path, [0], first=6, second=99)
    command = ("fuse", "--sets", tmp_path, "-o", tmp_path, "--if-exists", "skip")
    status, lines = run(*command)
    written = contents(tmp_path)
    assert status == 0 and f"{single}: left over, in no bracket" in lines
    assert sorted(name for name in written if "fused" in name) == ["00_fused.jpg", "03_fused.jpg"]
    assert "skipped 2" in run(*command)[1][-1] and contents(tmp_path) == written
    assert run("fuse", "--sets", single, "-o", tmp_path)[0] == 2
