"""Finding photos, and the facts about them."""

import os
from datetime import datetime
from pathlib import Path

import pytest

from engine.adjust.edit import NEUTRAL, Edit
from engine.files import scan
from engine.files.mark import Mark
from engine.files.metadata.facts import Facts, read_facts
from engine.files.scan import Source, find_photos
from engine.library.edits.opening import is_rejected, starting_edit
from tests.support.dng import write_dng
from tests.support.pictures import CAMERA_TAGS, TAKEN, write_picture, xmp_packet
from tests.support.shared import shared

EXPORT_TAGS = CAMERA_TAGS | Mark("0" * 32, has_look=True).as_xmp()


def names(found):
    return [(source.subfolder / source.path.name).as_posix() for source in found.photos]


def touch(folder, *files):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_folder_gives_its_photos_in_natural_order_without_opening_them(tmp_path, monkeypatch):
    touch(
        tmp_path,
        "b10.JPG",
        "b2.cr3",
        "A.hif",
        "desktop.ini",
        "._a.jpg",
        "a.THM",
        "a.xmp",
        "jpg",
        "sub.jpg/c.jpg",
    )
    monkeypatch.delattr(scan, "read_tags")
    assert names(find_photos([tmp_path], output=tmp_path / "out")) == ["A.hif", "b2.cr3", "b10.JPG"]


def test_recursion_keeps_the_tree_and_survives_a_loop(tmp_path):
    touch(tmp_path, "a.jpg", "x/y/b.jpg", ".Trashes/c.jpg", "@eaDir/d.jpg")
    (tmp_path / "x" / "loop").symlink_to(tmp_path)
    (tmp_path / "itself").symlink_to("itself")
    assert names(find_photos([tmp_path], recursive=True)) == ["a.jpg", "x/y/b.jpg"]


def test_each_photo_comes_once_and_companions_never(tmp_path):
    touch(tmp_path, "a.jpg", "b.jpg", "b.THM", "._b.jpg", "b.jpg.flowlight")
    everything = [*sorted(tmp_path.iterdir()), tmp_path, tmp_path / ".." / tmp_path.name / "a.jpg"]
    assert names(find_photos(everything)) == ["a.jpg", "b.jpg"]


def test_a_folder_that_cannot_be_listed_is_reported(tmp_path, monkeypatch):
    def refuse(_path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "scandir", refuse)
    assert find_photos([tmp_path]).unreadable == [(tmp_path, "permission denied")]


@pytest.mark.parametrize("taken", [TAKEN, "2021:03:04 05:06:08"], ids=["same time", "a second later"])
def test_a_raw_and_its_camera_jpeg_are_one_photo(tmp_path, taken):
    raw, jpeg = (
        write_dng(tmp_path / "a.dng", taken=taken),
        write_picture(tmp_path / "A.JPG", tags=CAMERA_TAGS),
    )
    assert find_photos([tmp_path]).photos == [Source(raw, Path(), jpeg)]
    assert find_photos([tmp_path], prefer_jpeg=True).photos == [Source(jpeg, Path(), raw)]


@pytest.mark.parametrize(
    "tags",
    [{}, {"Exif.Photo.DateTimeOriginal": "2022:01:01 00:00:00"}, EXPORT_TAGS],
    ids=["undated", "later", "export"],
)
def test_the_same_stem_alone_makes_no_pair(tmp_path, tags):
    write_dng(tmp_path / "a.dng")
    write_picture(tmp_path / "a.jpg", tags=tags)
    assert names(find_photos([tmp_path])) == ["a.dng", "a.jpg"]


def test_only_exports_in_the_output_folder_are_passed_over(tmp_path):
    write_picture(tmp_path / "kept.jpg", tags=EXPORT_TAGS)
    write_picture(tmp_path / "out" / "original.jpg")
    export = write_picture(tmp_path / "out" / "deep" / "a.jpg", tags=EXPORT_TAGS)
    found = find_photos([tmp_path], recursive=True, output=tmp_path / "out")
    assert (names(found), found.exports) == (["kept.jpg", "out/original.jpg"], [export])


def test_an_export_with_a_look_starts_neutral(tmp_path):
    assert starting_edit(Source(write_picture(tmp_path / "a.jpg", tags=EXPORT_TAGS))) == NEUTRAL
    assert (
        starting_edit(Source(write_picture(tmp_path / "b.jpg", tags=Mark("0", has_look=False).as_xmp())))
        == Edit()
    )


def test_facts(tmp_path):
    exposure = {"ExposureTime": "1/250", "FNumber": "28/10", "ISOSpeedRatings": "400", "FocalLength": "35/1"}
    exposure |= {"ExposureBiasValue": "-1/2", "LensModel": "Prime 35"}
    tags = (
        CAMERA_TAGS
        | {f"Exif.Photo.{name}": value for name, value in exposure.items()}
        | {"Xmp.xmp.Rating": "4"}
    )
    expected = Facts(datetime(2021, 3, 4, 5, 6, 7), "Acme One", "Prime 35", 0.004, 2.8, 400, 35, -0.5, 4)
    assert read_facts(write_picture(tmp_path / "a.jpg", tags=tags)) == expected


def test_missing_and_meaningless_facts_are_none(tmp_path):
    junk = {
        "DateTimeOriginal": "0000:00:00 00:00:00",
        "FNumber": "0/0",
        "FocalLength": "0/1",
        "LensModel": "----",
    }
    tags = {f"Exif.Photo.{name}": value for name, value in junk.items()} | {"Xmp.xmp.Rating": "nan"}
    touch(tmp_path, "empty.jpg")
    for path in (
        write_picture(tmp_path / "a.jpg", tags=tags),
        tmp_path / "empty.jpg",
        tmp_path / "absent.jpg",
    ):
        assert read_facts(path) == Facts()


@pytest.mark.parametrize("name", ["a.xmp", "a.XMP", "a.jpg.xmp"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_another_programs_sidecar_beats_the_file(tmp_path, name, encoding):
    path = write_picture(tmp_path / "a.jpg", tags={"Xmp.xmp.Rating": "4"})
    (tmp_path / name).write_text(xmp_packet('xmp:Rating="-1"'), encoding)
    assert read_facts(path).rating == -1 and is_rejected(Source(path))


def test_a_sidecar_for_another_file_of_that_stem_is_ignored(tmp_path):
    (tmp_path / "a.xmp").write_text(xmp_packet('xmp:Rating="-1" photoshop:SidecarForExtension="NEF"'))
    assert read_facts(write_picture(tmp_path / "a.jpg")).rating is None


def test_facts_that_only_a_maker_note_holds():
    assert read_facts(shared("files/jpeg/camera_nikon_d90_12mp.jpg")).lens == "Nikon AF Nikkor 24mm f/2.8D"
    facts = read_facts(shared("files/raw/canon_s40_colorchecker.CRW"))
    assert (facts.camera, facts.iso, facts.focal_length) == ("Canon PowerShot S40", 50, 7.1)
