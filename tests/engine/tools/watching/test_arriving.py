"""Copies that are slow, stall or lie about their progress."""

import os

import numpy as np
import pytest
from PIL import Image

from engine.files.mark import mark_of, source_id
from engine.files.metadata.tags import read_tags
from engine.tools.watching import arrivals, polling
from engine.tools.watching.polling import Stamp
from engine.tools.watching.readiness import Readiness, readiness_of
from tests.engine.tools.watching.rig import names, shoot
from tests.support.dng import grey, write_dng
from tests.support.pictures import CAMERA_TAGS
from tests.support.shared import shared


def made_from(export):
    return mark_of(read_tags(export)).source


def sample(rig, suffix):
    path = rig.elsewhere / f"a{suffix}"
    return write_dng(path) if suffix == ".dng" else shoot(path)


@pytest.mark.parametrize("reserved", [False, True])
@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp", ".dng"])
def test_a_stalled_copy_is_waited_for(rig, suffix, reserved):
    data, path = (original := sample(rig, suffix)).read_bytes(), rig.folder / f"a{suffix}"
    rig.start()
    for end in (0, len(data) // 2, len(data) * 9 // 10):
        path.write_bytes(data[:end].ljust(len(data) * reserved, b"\0"))
        os.utime(path, (1e9, 1e9))
        rig.run(25, step=5)
    assert rig.said == []
    path.write_bytes(data)
    os.utime(path, (1e9, 1e9))
    rig.run()
    assert names(rig.out) == ["a.jpg"] and made_from(rig.out / "a.jpg") == source_id(original)


@pytest.mark.parametrize(("suffix", "stall"), [(".dng", 100), (".jpg", 300)])
def test_a_share_that_holds_size_and_time_still_is_judged_by_content(rig, monkeypatch, suffix, stall):
    for module in ("polling", "arrivals", "watch"):
        monkeypatch.setattr(f"engine.tools.watching.{module}.stamp_of", lambda _: Stamp(1, 1, 1))
    data, path = (original := sample(rig, suffix)).read_bytes(), rig.folder / f"a{suffix}"
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    rig.start()
    rig.run(stall, step=20)
    assert rig.written == []
    path.write_bytes(data)
    rig.run(40, step=2)
    assert rig.written == ["a.jpg"] and made_from(rig.out / "a.jpg") == source_id(original)


@pytest.mark.parametrize("name", ["canon_s40_colorchecker.CRW", "kodak_dc120_compressed.KDC"])
def test_a_cut_raw_that_does_not_state_its_length_is_not_whole(tmp_path, name):
    data, path = shared(f"files/raw/{name}").read_bytes(), tmp_path / name
    for end, whole in ((len(data) // 2, False), (len(data), True)):
        path.write_bytes(data[:end])
        assert (readiness_of(path) is Readiness.WHOLE) == whole


def test_a_tiff_that_lacks_only_its_last_tag_is_not_whole(tmp_path):
    Image.new("RGB", (64, 48), "red").save(
        path := tmp_path / "a.tif", compression="tiff_lzw", artist="x" * 99
    )
    assert readiness_of(path) is Readiness.WHOLE
    path.write_bytes(path.read_bytes()[:-20])
    assert readiness_of(path) is Readiness.BROKEN


def test_a_picture_that_really_ends_in_black_is_only_late(rig):
    Image.fromarray(np.zeros((48, 64, 3), np.uint8)).save(rig.folder / "night.tif")
    rig.start()
    rig.run(150, step=10)
    assert rig.written == ["night.jpg"] and rig.complaints == []


def test_the_export_of_a_copy_with_a_gap_is_replaced_when_that_is_filled(rig):
    data = (original := shoot(rig.elsewhere / "a.jpg", size=(900, 900))).read_bytes()
    at = len(data) * 9 // 16  # between two of the samples that an export's mark is made from
    (path := rig.folder / "a.jpg").write_bytes(data[:at] + bytes(5000) + data[at + 5000 :])
    assert source_id(path) == source_id(original)
    rig.start(name="{sequence}")
    rig.run(100, step=50)
    assert rig.written == []
    rig.run(100, step=50)
    spoilt = (rig.out / "0001.jpg").read_bytes()
    path.write_bytes(data)
    rig.run()
    assert names(rig.out) == ["0001.jpg"] and (rig.out / "0001.jpg").read_bytes() != spoilt


@pytest.mark.parametrize("temporary", ["a.jpg.part", ".a.jpg", "tmp81.jpg"])
def test_a_file_that_is_renamed_into_place_is_exported_once(rig, temporary):
    rig.start()
    shoot(rig.elsewhere / "a.jpg").rename(rig.folder / temporary)
    rig.run()
    (rig.folder / temporary).rename(rig.folder / "a.jpg")
    rig.run()
    assert rig.written == ["tmp81.jpg" if temporary == "tmp81.jpg" else "a.jpg"]


def test_a_damaged_file_is_reported_once_and_tried_when_it_changes(rig):
    data = shoot(path := rig.folder / "a.jpg").read_bytes()
    path.write_bytes(data[:-500])
    rig.start(name="{sequence}")
    rig.run(400, step=10)
    assert rig.complaints == ["a.jpg: the file is damaged or cut off; it will be tried again if it changes"]
    path.write_bytes(data)
    rig.run()
    assert rig.written == ["0001.jpg"] and [one.status for one in rig.report.outcomes] == ["exported"]


@pytest.mark.parametrize("prefer_jpeg", [False, True])
@pytest.mark.parametrize("order", [("a.dng", "a.JPG"), ("a.JPG", "a.dng")])
def test_a_pair_that_arrives_seconds_apart_is_one_photo(rig, order, prefer_jpeg):
    write_dng(rig.elsewhere / "a.dng")
    shoot(rig.elsewhere / "a.JPG", tags=CAMERA_TAGS)
    rig.start(prefer_jpeg=prefer_jpeg)
    for name in order:
        (rig.elsewhere / name).rename(rig.folder / name)
        rig.run(7)
    rig.run(20, step=4)
    assert rig.written == ["a.jpg"] and rig.complaints == []
    assert made_from(rig.out / "a.jpg") == source_id(rig.folder / ("a.JPG" if prefer_jpeg else "a.dng"))


def test_a_jpeg_waits_for_as_long_as_its_raw_is_being_copied(rig):
    data = (raw := write_dng(rig.folder / "a.dng")).read_bytes()
    shoot(rig.folder / "a.jpg", tags=CAMERA_TAGS)
    rig.start()
    for end in (*range(2000, len(data), 3000), len(data)):
        raw.write_bytes(data[:end])
        rig.run(20, step=5)
    assert rig.written == ["a.jpg"] and made_from(rig.out / "a.jpg") == source_id(raw)


def test_a_raw_that_comes_long_after_its_jpeg_is_left_out_but_not_another_shot_of_that_name(rig):
    rig.start()
    jpeg = shoot(rig.folder / "a.jpg", tags=CAMERA_TAGS)
    rig.run(12)
    jpeg.unlink()
    rig.start()
    write_dng(rig.folder / "a.dng")
    rig.run()
    assert rig.written == ["a.jpg"] and "other half" in rig.complaints[0]
    write_dng(rig.folder / "a.dng", grey(0.2), taken="2022:01:01 00:00:00")
    rig.run()
    assert rig.written == ["a.jpg", "a (2).jpg"]


def test_old_files_cost_a_poll_little_and_a_new_photo_goes_before_them(tmp_path, monkeypatch):
    first = shoot(tmp_path / "0.jpg")
    for number in range(1, 10_000):
        os.link(first, tmp_path / f"{number}.jpg")
    now, asked, stamp_of = [0], [], polling.stamp_of
    watched = arrivals.Arrivals([tmp_path], clock=lambda: now[0])
    watched.poll()
    for module in (polling, arrivals):
        monkeypatch.setattr(module, "stamp_of", lambda path: asked.append(path) or stamp_of(path))
    shoot(tmp_path / "z.jpg", 1)
    now[0] = 1
    watched.poll()
    now[0] = 3
    poll = watched.poll()
    assert [one.source.path.name for one in poll.arrivals[:3]] == ["z.jpg", "0.jpg", "1.jpg"]
    assert len(asked) < 700 and poll.pause == 0


def test_the_sweep_finds_an_old_file_that_is_written_over_in_place(tmp_path, monkeypatch):
    monkeypatch.setattr(polling, "SWEEP", 10)
    paths = [tmp_path / f"{number}.jpg" for number in range(100)]
    for path in paths:
        path.touch()
    poller = polling.FolderPoller([tmp_path], recursive=False)
    poller.look()
    for path in paths:
        path.write_bytes(b"new")
    assert {seen.path for _ in range(10) for seen in poller.look()} == set(paths)
