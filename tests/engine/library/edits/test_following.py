"""An edit stays with its photo, whatever other programs and people do to the file."""

import errno
import json
import os
import shutil
import subprocess
import time
from dataclasses import replace

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from engine.adjust.edit import Edit
from engine.adjust.frame import frame_of
from engine.adjust.reorienting import reoriented
from engine.core.turning import upright
from engine.files.read import read_photo
from engine.files.scan import Source
from engine.library.edits import notes, orphans
from engine.library.edits.opening import is_rejected, starting_edit
from engine.library.edits.photo_file import identify
from engine.library.edits.record import DoubtfulEditError
from engine.library.places import sidecar_of
from tests.support.dng import write_dng, write_picture_as_dng
from tests.support.edits import as_released, save, saved_edit
from tests.support.pictures import CAMERA_TAGS, difference, scene, write_picture
from tests.support.shared import shared

CROPPED, DARK = Edit(t=1.0, crop=(0.1, 0.2, 0.6, 0.9)), Edit(t=-1.0)
KINDS = ["jpg", "png", "webp", "tif", "avif", "heic", "dng"]
TAGGING = ("-Keywords+=harbour", "-Subject+=harbour", "-Rating=3", "-Artist=A. Photographer")


def write(path, seed=0, **options):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".heic":
        pillow_heif.from_pillow(Image.fromarray(scene(seed=seed))).save(path, **options)
        return path
    return (write_picture_as_dng if path.suffix == ".dng" else write_picture)(path, scene(seed=seed))


def retag(path, *words):
    if not shutil.which("exiftool"):
        pytest.skip("needs exiftool")
    before = path.read_bytes()
    subprocess.run(["exiftool", "-q", "-m", "-overwrite_original", *(words or TAGGING), path], check=True)
    assert path.read_bytes() != before
    return path


def later():
    """Past the next step of the drive's clock."""
    time.sleep(0.02)


@pytest.mark.parametrize("kind", KINDS)
def test_new_tags_keep_the_edit_and_a_new_picture_does_not_get_it(tmp_path, data_folder, kind):
    save(photo := write(tmp_path / f"a.{kind}"), CROPPED)
    shutil.rmtree(data_folder)
    assert saved_edit(retag(photo)) == CROPPED
    assert saved_edit(write(photo, seed=5)) is None


@pytest.mark.parametrize(
    "name",
    [
        "raw/nikon_d2h_colorchecker.NEF",
        "raw/canon_s40_colorchecker.CRW",
        "raw/lg_g4_phone_lossy_preview.dng",
        "heic/iphone13pro_portrait_gainmap.HEIC",
        "webp/animated.webp",
    ],
)
def test_new_tags_in_real_files_keep_the_edit(tmp_path, name):
    original = shared(f"files/{name}")
    save(photo := shutil.copyfile(original, tmp_path / original.name), CROPPED)
    assert saved_edit(retag(photo)) == CROPPED


@pytest.mark.parametrize("trailer", [b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 40, bytes(9000)])
def test_what_follows_a_jpegs_picture_is_no_part_of_it(tmp_path, trailer):
    plain = (photo := write(tmp_path / "a.jpg")).read_bytes()
    photo.write_bytes(plain + trailer)
    save(photo, CROPPED)
    photo.write_bytes(plain)
    assert saved_edit(photo) == CROPPED


def test_a_jpeg_is_the_same_without_its_second_picture(tmp_path):
    first, second = (Image.fromarray(scene(seed=seed)) for seed in (0, 5))
    first.save(photo := tmp_path / "a.jpg", "MPO", save_all=True, append_images=[second])
    save(photo, CROPPED)
    first.save(photo)
    assert saved_edit(photo) == CROPPED


def box(name, content):
    return (len(content) + 8).to_bytes(4) + name + content


@pytest.mark.parametrize(
    "layout",
    [
        lambda tags, data: box(b"ftyp", b"crx " + bytes(8)) + box(b"moov", tags) + box(b"mdat", data),
        lambda tags, data: b"\0MRM" + len(tags).to_bytes(4) + tags + data,
        lambda tags, data: (
            b"FUJIFILM".ljust(100) + (108 + len(tags)).to_bytes(4) + len(data).to_bytes(4) + tags + data
        ),
    ],
    ids=["CR3", "MRW", "RAF"],
)
def test_raws_that_are_not_tiffs_are_known_by_their_data(tmp_path, layout):
    def key(tags, data):
        (path := tmp_path / "a.raw").write_bytes(layout(tags, data))
        return identify(path).picture

    assert key(b"tags", b"sensor") == key(b"longer tags", b"sensor") != key(b"tags", b"Sensor")


@pytest.mark.parametrize("kind", KINDS)
def test_any_damage_to_a_file_still_leaves_it_a_key(tmp_path, kind):
    whole, random = (photo := write(tmp_path / f"a.{kind}")).read_bytes(), np.random.default_rng(0)
    for _ in range(60):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(0, min(len(data), 500), 6)] = random.choice([0, 1, 127, 255], 6)
        photo.write_bytes(data.tobytes()[: random.choice([len(data), random.integers(len(data))])])
        assert len(identify(photo).key) == 32


def test_a_released_sidecar_that_no_longer_matches_is_in_doubt(tmp_path, data_folder):
    save(photo := write(tmp_path / "a.dng"), CROPPED)
    as_released(photo, data_folder)
    with pytest.raises(DoubtfulEditError, match="new tags or be another photo"):
        starting_edit(Source(retag(photo)))
    assert starting_edit(Source(photo), despite_doubt=True).looks_like(CROPPED)


def test_a_released_sidecar_outlives_new_tags_once_it_has_been_opened(tmp_path, data_folder):
    save(photo := write(tmp_path / "a.dng"), CROPPED)
    released = as_released(photo, data_folder)
    assert saved_edit(photo) == CROPPED == saved_edit(retag(photo)) == saved_edit(photo)
    assert sidecar_of(photo).read_text() == released
    with pytest.raises(DoubtfulEditError):
        saved_edit(write(photo, seed=5))


def test_what_the_release_kept_in_its_data_folder_follows_a_move(tmp_path, data_folder):
    save(photo := write(tmp_path / "card" / "a.png"), CROPPED)
    document = json.loads(as_released(photo, data_folder))
    document["photo"] |= {"path": str(photo), "has_sidecar": True}
    (note := data_folder / "edits" / document["photo"]["fingerprint"] / "0123.flowlight").parent.mkdir(
        parents=True
    )
    note.write_text(json.dumps(document))
    later()
    assert saved_edit(photo.rename(tmp_path / "b.png")) == CROPPED


@pytest.mark.parametrize("away", ["b.jpg", "../b.jpg"])
@pytest.mark.parametrize("on_this_computer", [True, False])
def test_the_newest_edit_wins_when_a_photo_gets_its_name_back(tmp_path, data_folder, away, on_this_computer):
    save(photo := write(tmp_path / "shoot" / "a.jpg"), DARK)
    save(moved := photo.rename(photo.parent / away), CROPPED)
    moved.rename(photo)
    if not on_this_computer and away == "b.jpg":
        shutil.rmtree(data_folder)
    assert saved_edit(photo) == CROPPED


def test_copies_that_are_retagged_in_turn_keep_their_own_edits(tmp_path):
    """The second's new file gets the number of the first's old one."""
    first = write(tmp_path / "a.jpg")
    second = shutil.copy(first, tmp_path / "b.jpg")
    save(first, DARK), save(second, CROPPED)
    retag(first), retag(second)
    assert (saved_edit(first), saved_edit(second)) == (DARK, CROPPED)


@pytest.mark.parametrize("moves", ["folder", "photo"])
def test_a_deleted_sidecar_stays_deleted(tmp_path, moves):
    save(photo := write(tmp_path / "shoot" / "a.jpg"), CROPPED)
    sidecar_of(photo).unlink()
    if moves == "photo":
        assert saved_edit(photo) is None
    moved = (
        photo.parent.rename(tmp_path / "new") / "a.jpg"
        if moves == "folder"
        else photo.rename(tmp_path / "b.jpg")
    )
    assert saved_edit(moved) is None


def test_tidying_away_a_sidecar_that_was_left_behind_loses_nothing(tmp_path):
    save(photo := write(tmp_path / "a.jpg"), CROPPED)
    moved = photo.rename(tmp_path / "b.jpg")
    later()
    sidecar_of(photo).unlink()
    assert saved_edit(moved) == CROPPED


def test_a_sidecar_that_is_put_back_counts(tmp_path):
    save(photo := write(tmp_path / "a.jpg"), DARK)
    backup = sidecar_of(photo).read_bytes()
    save(photo, CROPPED)
    sidecar_of(photo).unlink()
    assert saved_edit(photo) is None
    sidecar_of(photo).write_bytes(backup)
    assert saved_edit(photo) == DARK


def test_a_link_shares_its_photos_edit_unless_it_has_a_sidecar(tmp_path, data_folder):
    save(photo := write(tmp_path / "a.jpg"), DARK)
    dark = sidecar_of(photo).read_bytes()
    (link := tmp_path / "best.jpg").symlink_to(photo)
    assert saved_edit(link) == DARK
    save(link, CROPPED)
    shutil.rmtree(data_folder)
    assert saved_edit(photo) == CROPPED
    sidecar_of(link).write_bytes(dark)
    assert (saved_edit(link), saved_edit(photo)) == (DARK, CROPPED)


def test_hard_links_keep_their_own_edits(tmp_path):
    (second := tmp_path / "b.jpg").hardlink_to(first := write(tmp_path / "a.jpg"))
    save(first, DARK)
    assert saved_edit(second) is None
    save(second, CROPPED)
    assert (saved_edit(first), saved_edit(second), saved_edit(first)) == (DARK, CROPPED, DARK)


@pytest.mark.parametrize("kind", ["jpg", "tif", "dng"])
def test_a_turn_by_another_program_takes_the_place_of_the_saved_one(tmp_path, kind):
    save(photo := write(tmp_path / f"a.{kind}"), replace(CROPPED, quarter_turns=1))
    assert saved_edit(retag(photo, "-Orientation#=6")) == CROPPED
    assert saved_edit(retag(photo, "-Orientation#=1")) == replace(CROPPED, quarter_turns=1)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_heics_turn_is_the_one_that_its_decoder_makes(tmp_path, orientation):
    (exif := Image.Exif())[274] = orientation
    photo = write(tmp_path / "a.heic", exif=exif.tobytes())
    assert difference(read_photo(photo).pixels, upright(scene(), identify(photo).orientation)) < 5


@settings(derandomize=True, deadline=None)
@given(
    st.integers(1, 8),
    st.integers(1, 8),
    st.builds(
        Edit,
        quarter_turns=st.integers(0, 3),
        straighten=st.sampled_from([0, 7.5]),
        perspective=st.sampled_from([0, 0.4]),
        crop=st.just((0.1, 0.2, 0.6, 0.9)),
    ),
)
def test_a_crop_keeps_its_part_of_the_picture_through_any_turn(before, now, edit):
    stored = np.dstack(np.mgrid[0:200, 0:300]).astype(np.float32)

    def corners(edit, orientation):
        places = upright(stored, orientation)
        frame = frame_of(edit, places.shape[1::-1])
        points = frame.to_photo @ [[0, 0, *[frame.size[0]] * 2], [0, frame.size[1]] * 2, [1] * 4]
        return places[(points[1] / points[2]).astype(int), (points[0] / points[2]).astype(int)]

    wanted, got = corners(edit, before), corners(reoriented(edit, before, now), now)
    assert np.abs(wanted[:, None] - got).max(2).min(1).max() <= 2


def test_a_pair_has_one_edit_whichever_half_is_used(tmp_path):
    raw, jpeg = write_dng(tmp_path / "a.dng"), write_picture(tmp_path / "a.jpg", tags=CAMERA_TAGS)
    by_raw, by_jpeg = Source(raw, twin=jpeg), Source(jpeg, twin=raw)
    save(jpeg, DARK)
    assert starting_edit(by_raw) == DARK
    save(raw, Edit(rating=-1))
    assert is_rejected(by_jpeg) and starting_edit(by_jpeg) == replace(DARK, rating=-1)
    save(raw, CROPPED)
    assert starting_edit(by_raw) == starting_edit(by_jpeg) == CROPPED


def test_a_read_only_data_folder_stops_no_sidecar(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    photo = write(tmp_path / "a.jpg")
    monkeypatch.setattr(os, "mkdir", refuse)
    save(photo, DARK)
    save(moved := photo.rename(tmp_path / "b.jpg"), CROPPED)
    assert saved_edit(moved.rename(photo)) == CROPPED


def test_saving_a_folder_of_copies_reads_no_more_for_the_last_than_for_the_first(tmp_path, monkeypatch):
    first, reads, listings = write(tmp_path / "shoot" / "0.jpg"), [], []
    photos = [shutil.copy(first, first.with_stem(str(number))) for number in range(1, 150)]
    record_at, listdir = notes.record_at, os.listdir
    monkeypatch.setattr(
        notes, "record_at", lambda path, **kind: reads.append(path) or record_at(path, **kind)
    )
    monkeypatch.setattr(os, "listdir", lambda path: listings.append(path) or listdir(path))
    monkeypatch.setattr(orphans, "_TRUSTED_SECONDS", 3600)
    later()
    for photo in photos:
        reads.clear()
        save(photo, DARK)
    assert len(reads) < 10 and listings.count(first.parent) <= 2
