"""`flowlight export`, through the real renderer with the neutral edit."""

import csv
import io
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageCms

from app.cli import main
from engine.adjust.edit import Edit
from engine.export.batch import export_photos
from engine.files.metadata.facts import read_facts
from engine.files.read import read_photo
from engine.library.places import edits_folder, sidecar_of
from tests.support.dng import write_dng
from tests.support.edits import as_released, save
from tests.support.exporting import contents
from tests.support.pictures import CAMERA_TAGS, add_tags, difference, light, scene, write_picture
from tests.support.shared import ROOT, shared

NEUTRAL = ("--t", "0", "--amount", "0", "--denoise", "0", "--device", "cpu")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def export(out, capsys):
    """Gives the exit status, and the lines of stderr other than those that name a written file."""

    def run(*words, edit=NEUTRAL):
        status = main(["export", *edit, *map(str, words), "-o", str(out)])
        printed = capsys.readouterr()
        assert not printed.out
        return status, [line for line in printed.err.splitlines() if not line.startswith("wrote ")]

    return run


@pytest.mark.parametrize(("form", "name"), [("png", "a.png"), ("tiff", "a.tif")])
def test_the_neutral_edit_keeps_every_pixel_and_every_step(export, tmp_path, out, form, name):
    noise = np.random.default_rng(0).integers(0, 256, (33, 47, 3), np.uint8)
    ramp = np.tile(np.linspace(0, 65535, 4096).round().astype(np.uint16)[None, :, None], (2, 1, 3))
    for pixels in (noise, ramp):
        source = write_picture(tmp_path / "a.png", pixels)
        assert export(source, "--format", form, "--bits", 8 * pixels.itemsize) == (
            0,
            ["Exported 1 of 1 photo."],
        )
        assert np.array_equal(read_photo(out / name).pixels, pixels)
        (out / name).unlink()


@pytest.mark.parametrize("profile", ["sRGB", "Display P3", "Adobe RGB", "ProPhoto"])
def test_every_profile_is_tagged_and_shows_the_same_colours(export, tmp_path, out, profile):
    export(write_picture(tmp_path / "a.png"), "--profile", profile, "--format", "png")
    with Image.open(out / "a.png") as image:
        embedded = ImageCms.ImageCmsProfile(io.BytesIO(image.info["icc_profile"]))
        assert ImageCms.getProfileDescription(embedded).startswith(profile)
        assert (
            difference(ImageCms.profileToProfile(image, embedded, ImageCms.createProfile("sRGB")), scene())
            < 1
        )


def test_the_pattern_outside_srgb_survives_in_display_p3(export, out):
    export(source := shared("files/jpeg/displayp3_hidden_red.jpg"), "--profile", "p3", "--format", "png")
    assert (
        np.abs(
            (before := light(read_photo(source))) - light(read_photo(out / "displayp3_hidden_red.png"))
        ).max()
        < 0.015
    )
    assert (before[..., 0] > 1.15).mean() > 0.01  # the pattern


def test_eight_bits_are_dithered(export, tmp_path, out):
    sky = np.tile(np.linspace(100 * 257, 103 * 257, 256).astype(np.uint16)[None, :, None], (256, 1, 3))
    export(write_picture(tmp_path / "a.png", sky), "--format", "png")
    assert np.abs(read_photo(out / "a.png").pixels.mean((0, 2)) - sky[0, :, 0] / 257).max() < 0.2


@pytest.mark.parametrize("size", [(1, 1), (20_000, 3)])
def test_extreme_shapes(export, tmp_path, out, size):
    assert export(write_picture(tmp_path / "a.png", scene(*size)))[0] == 0
    assert read_photo(out / "a.jpg").size == size


def test_stray_files_are_ignored_and_bad_ones_named(export, tmp_path, out):
    good = write_picture(tmp_path / "in" / "good.jpg", scene(300, 200))
    for name in ("desktop.ini", "._good.jpg", "good.THM"):
        good.with_name(name).write_bytes(good.read_bytes())
    good.with_name("cut.jpg").write_bytes(good.read_bytes()[:2000])
    good.with_name("empty.jpg").touch()
    status, lines = export(good.parent, tmp_path / "absent.jpg", "--long-edge", 30)
    assert status == 1 and lines.pop() == "Exported 1 of 4 photos; 3 failed."
    assert sorted(lines) == [
        f"{tmp_path / 'absent.jpg'}: the file cannot be read: no such file or directory",
        f"{good.parent / 'cut.jpg'}: the file is damaged or cut off",
        f"{good.parent / 'empty.jpg'}: the file is empty",
    ]
    assert list(contents(out)) == ["good.jpg"] and read_photo(out / "good.jpg").size == (30, 20)


def test_any_name_exports(export, tmp_path, out):
    stems = ["été 東京 [1]", "100% {name} %s", "$(date) 'a' ;b", "-x", "a[Q=1]"]
    stems += [os.fsdecode(b"caf\xe9")] if sys.platform == "linux" else []
    for index, stem in enumerate(stems):
        write_dng(tmp_path / "é [2]" / f"raw{index}.dng").rename(tmp_path / "é [2]" / f"{stem}.dng")
        write_picture(tmp_path / "é [2]" / f"{stem} .jpg").rename(tmp_path / "é [2]" / f"{stem}2.jpg")
    assert export(tmp_path / "é [2]")[0] == 0
    assert set(contents(out)) == {f"{stem}{end}.jpg" for stem in stems for end in ("", "2")}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
def test_a_name_cannot_drive_the_terminal(export, tmp_path):
    (path := tmp_path / "a\n\x1b[2J.jpg").touch()
    assert export(path)[1][0] == f"{tmp_path}/a\\n\\x1b[2J.jpg: the file is empty"


def test_recursive_keeps_the_tree_and_never_takes_its_own_output(export, tmp_path, out):
    write_picture(tmp_path / "day 1" / "a.png")
    assert export(tmp_path) == (
        2,
        ["flowlight export: no photos were found; --recursive looks in subfolders"],
    )
    export(tmp_path, "--recursive")
    summary = "Exported 0 of 1 photo; skipped 1 already exported; passed over 1 earlier export."
    assert export(tmp_path, "--recursive", "--if-exists", "skip") == (0, [summary])
    assert list(contents(out)) == ["day 1/a.jpg"]


def test_a_pair_is_made_from_the_raw_unless_the_jpeg_is_preferred(export, tmp_path, out):
    write_dng(tmp_path / "a.dng")
    write_picture(tmp_path / "a.jpg", tags=CAMERA_TAGS)
    assert export(tmp_path) == (0, ["Exported 1 of 1 photo; left out the other half of 1 RAW+JPEG pair."])
    assert read_photo(out / "a.jpg").size == (96, 72)
    export(tmp_path, "--prefer-jpeg", "--if-exists", "overwrite")
    assert read_photo(out / "a.jpg").size == (64, 48)


def test_a_saved_edit_counts_and_a_damaged_one_fails_only_its_photo(export, tmp_path, out, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    turned, rejected, damaged = (write_picture(tmp_path / f"{n}.jpg", scene(seed=n)) for n in range(3))
    for path, edit in ((turned, Edit(t=2, quarter_turns=1, rating=3)), (rejected, Edit(rating=-1))):
        save(path, edit)
    sidecar_of(damaged).write_text("{")
    status, (failure, summary) = export(tmp_path)
    assert (status, summary) == (1, "Exported 1 of 2 photos; 1 failed; left out 1 rejected photo.")
    assert failure.startswith(f"{damaged}: ") and "saved edit" in failure
    assert difference(read_photo(out / "0.jpg").pixels, np.rot90(scene(), -1)) < 2  # the option's t, not 2
    assert read_facts(out / "0.jpg").rating == 3


def test_rejected_photos_are_left_out_unless_named(export, tmp_path, out):
    rejected = write_picture(tmp_path / "a.jpg", tags={"Xmp.xmp.Rating": "-1"})
    write_picture(tmp_path / "b.jpg", scene(seed=1))
    assert export(tmp_path) == (0, ["Exported 1 of 1 photo; left out 1 rejected photo."])
    export(rejected)
    assert sorted(contents(out)) == ["a.jpg", "b.jpg"]


@pytest.mark.parametrize(
    "words",
    [("--name", "../{name}"), ("--bits", "16"), ("--t", "9"), ("--quality", "101"), ("--format", "gif")],
)
def test_bad_usage_is_refused_before_any_work(export, tmp_path, out, words):
    status, lines = export(write_picture(tmp_path / "a.jpg"), *words)
    assert status == 2 and len(lines) == 1 and not out.exists()


def test_an_output_that_is_a_file_is_refused(export, tmp_path, out):
    out.write_text("mine")
    assert export(write_picture(tmp_path / "a.jpg"))[0] == 2 and out.read_text() == "mine"


def test_ctrl_c_stops_cleanly(export, tmp_path, out, monkeypatch):
    def interrupted(*args):
        signal.raise_signal(signal.SIGINT)
        return export_photos(*args)

    handler = signal.getsignal(signal.SIGINT)
    monkeypatch.setattr("engine.export.batch.export_photos", interrupted)
    assert export(write_picture(tmp_path / "a.jpg")) == (130, ["Exported 0 of 1 photo; 1 cancelled."])
    assert not out.exists() and signal.getsignal(signal.SIGINT) is handler


def test_libraws_own_complaints_stay_off_the_terminal(tmp_path, out):
    data = shared("files/raw/nikon_d2h_colorchecker.NEF").read_bytes()
    (path := tmp_path / "a.nef").write_bytes(data[:2_000_000].ljust(len(data), b"\0"))
    command = [sys.executable, "main.py", "export", path, "-o", out, *NEUTRAL]
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert result.stderr == f"{path}: the file is damaged or cut off\nExported 0 of 1 photo; 1 failed.\n"


def test_every_real_file_exports_upright(export, out, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", None)  # one has 200 megapixels
    index = shared("files/INDEX.tsv")
    with index.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["upright width"] != "-"]
    rows = [row for row in rows if not row["file"].endswith(".THM")]
    assert export(*(index.parent / row["file"] for row in rows), "--name", "{sequence:1}")[0] == 0
    for number, row in enumerate(rows, 1):
        trim = 0.02 if row["file"].endswith(".CRW") else 0
        with Image.open(out / f"{number}.jpg") as image:
            assert image.size == pytest.approx(
                (int(row["upright width"]), int(row["upright height"])), rel=trim
            )


def test_a_pair_that_is_named_file_by_file_is_one_photo_with_one_edit(export, tmp_path, out):
    raw, jpeg = write_dng(tmp_path / "a.dng"), write_picture(tmp_path / "a.jpg", tags=CAMERA_TAGS)
    save(raw, Edit(quarter_turns=1))
    assert export(raw, jpeg, "--prefer-jpeg")[0] == 0
    assert list(contents(out)) == ["a.jpg"] and read_photo(out / "a.jpg").size == (48, 64)


def test_an_edit_in_doubt_fails_its_photo_unless_it_is_applied_anyway(export, tmp_path, out):
    for seed, edit in enumerate([Edit(quarter_turns=1), Edit(rating=-1)]):
        save(photo := write_picture(tmp_path / f"{seed}.png", scene(seed=seed)), edit)
        as_released(photo, edits_folder())
        add_tags(photo, {"Xmp.dc.subject": ["harbour"]})
    status, said = export(tmp_path)
    assert (status, said[2]) == (1, "Exported 0 of 2 photos; 2 failed.") and "--apply-anyway" in said[0]
    assert export(tmp_path, "--apply-anyway") == (0, ["Exported 1 of 1 photo; left out 1 rejected photo."])
    assert read_photo(out / "0.jpg").size == (48, 64)
