import errno
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import RANGES, Edit, Lut
from engine.library.edits import store
from engine.library.edits.photo_file import identify
from engine.library.edits.record import Basis, Identity, Record, SavedEditError, encode_record, record_at
from engine.library.edits.store import ConflictError, save_edit
from engine.library.places import sidecar_of
from engine.models.meter.reading import Reading
from tests.support.edits import save, saved_edit
from tests.support.shared import ROOT

SAMPLE = Path(__file__).with_name("version_1.flowlight")
PICTURE = b"\xff\xdb" + bytes(range(251)) * 999
BRIGHT, DARK = Edit(t=1.0), Edit(t=-1.0)


def jpeg(comment=b"", picture=PICTURE):
    return b"\xff\xd8\xff\xfe" + (len(comment) + 2).to_bytes(2) + comment + picture


@pytest.fixture
def photo(tmp_path):
    (tmp_path / "card").mkdir()
    (path := tmp_path / "card" / "DSC_0001.JPG").write_bytes(jpeg())
    return path


def lock(folder, monkeypatch):
    """Permissions would not stop root."""

    def refusing(call):
        def refuse(path, argument):
            if path.parent == folder:
                raise OSError(errno.EROFS, "Read-only file system")
            return call(path, argument)

        return refuse

    monkeypatch.setattr(store, "Draft", refusing(store.Draft))
    monkeypatch.setattr(Path, "rename", refusing(Path.rename))


def test_a_sidecar_from_the_first_release_still_opens(photo):
    shutil.copy(SAMPLE, sidecar_of(photo))
    colour = {"warmth": 0.1, "tint": -0.2, "lights": -0.3, "darks": 0.4, "contrast": 0.15}
    shape = {"crop": (0.1, 0.2, 0.9, 0.8), "straighten": 1.5, "perspective": 0.25, "quarter_turns": 3}
    look = {"amount": 1.2, "denoise": 0.5, "style": "underwater", "saturation": -0.05}
    assert saved_edit(photo) == Edit(**look, **colour, **shape, rating=4)
    assert record_at(SAMPLE).basis == Basis(style="underwater", look=1)  # its t was of other weights


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.builds(Edit, **{name: st.floats(*limits) for name, limits in RANGES.items()}))
def test_every_edit_survives_the_disk(tmp_path_factory, edit):
    basis = Basis(Reading(0.5, shadows=0.25)._asdict(), "mine", 0.5, (0.5, 0.25), "w")
    record = Record(edit, basis, datetime.now(UTC), Identity("00ff", "one", "ab", 7, 8, 6))
    (path := tmp_path_factory.getbasetemp() / "round.flowlight").write_bytes(encode_record(record))
    assert record_at(path) == record


def test_a_save_adds_one_file_that_names_no_folder(photo):
    (xmp := photo.with_suffix(".xmp")).write_text("theirs")
    save(photo, BRIGHT)
    assert saved_edit(photo) == BRIGHT
    assert set(photo.parent.iterdir()) == {photo, xmp, sidecar_of(photo)}
    assert (photo.read_bytes(), xmp.read_text()) == (jpeg(), "theirs")
    assert "card" not in sidecar_of(photo).read_text()


def test_deleting_the_sidecar_drops_the_edit(photo):
    save(photo, BRIGHT)
    sidecar_of(photo).unlink()
    assert saved_edit(photo) is None


def test_new_keywords_in_a_jpeg_do_not_lose_its_edit(photo):
    save(photo, BRIGHT)
    photo.write_bytes(jpeg(b"keywords from another program"))
    assert saved_edit(photo) == BRIGHT


def test_the_next_cards_photo_of_the_same_name_has_its_own_edit(photo):
    save(photo, BRIGHT)
    photo.write_bytes(jpeg(picture=PICTURE[:-1] + b"!"))
    assert saved_edit(photo) is None
    save(photo, DARK)
    assert saved_edit(photo) == DARK
    photo.write_bytes(jpeg())
    assert saved_edit(photo) == BRIGHT


def test_a_save_after_the_card_was_swapped_leaves_the_new_card_alone(photo):
    file = identify(photo)
    photo.write_bytes(jpeg(picture=b"another"))
    save_edit(file, BRIGHT, Basis(), seen=None)
    assert saved_edit(photo) is None and not sidecar_of(photo).exists()
    photo.write_bytes(jpeg())
    assert saved_edit(photo) == BRIGHT


def test_an_edit_follows_a_photo_that_is_moved_and_renamed(photo, tmp_path):
    save(photo, BRIGHT)
    assert saved_edit(photo.rename(tmp_path / "beach.jpg")) == BRIGHT


def test_an_edit_follows_a_rename_on_another_computer(photo, data_folder):
    save(photo, BRIGHT)
    shutil.rmtree(data_folder)
    assert saved_edit(photo.rename(photo.with_name("beach.jpg"))) == BRIGHT


def test_rejecting_and_deleting_a_duplicate_does_not_reject_the_other(photo):
    duplicate = shutil.copy(photo, photo.with_name("copy.jpg"))
    save(duplicate, Edit(rating=-1))
    assert saved_edit(photo) is None
    duplicate.unlink()
    assert saved_edit(photo) is None


def test_an_edit_made_on_a_locked_card_follows_the_copy(photo, tmp_path, monkeypatch):
    save(photo, DARK)
    lock(photo.parent, monkeypatch)
    assert save(photo, BRIGHT).is_only_copy
    assert saved_edit(photo) == BRIGHT
    assert saved_edit(shutil.copy(photo, tmp_path / "copied.jpg")) == BRIGHT
    copied_folder = shutil.copytree(photo.parent, tmp_path / "with its older sidecar")
    assert saved_edit(copied_folder / photo.name) == BRIGHT


@pytest.mark.parametrize("returns_as", ["card", "another drive letter"])
def test_an_edit_made_while_the_card_is_out_is_there_when_it_returns(photo, tmp_path, returns_as):
    file, first = identify(photo), save(photo, DARK)
    away = photo.parent.rename(tmp_path / "away")
    second = save_edit(file, Edit(), Basis(), seen=first)
    with pytest.raises(ConflictError):
        save_edit(file, DARK, Basis(), seen=first)
    save_edit(file, BRIGHT, Basis(), seen=second)
    assert not photo.parent.exists()
    assert saved_edit(away.rename(tmp_path / returns_as) / photo.name) == BRIGHT


def test_an_edit_made_after_a_rename_reaches_the_photo_and_not_its_duplicate(photo):
    duplicate = shutil.copy(photo, photo.with_name("copy.jpg"))
    file, renamed = identify(photo), photo.rename(photo.with_name("beach.jpg"))
    save_edit(file, BRIGHT, Basis(), seen=None)
    assert (saved_edit(renamed), saved_edit(duplicate)) == (BRIGHT, None)


def test_a_damaged_sidecar_on_a_locked_card_does_not_block_saving(photo, monkeypatch):
    sidecar_of(photo).write_text("{")
    lock(photo.parent, monkeypatch)
    save_edit(identify(photo), DARK, Basis(), seen=None, insist=True)
    save(photo, BRIGHT)
    assert (saved_edit(photo), sidecar_of(photo).read_text()) == (BRIGHT, "{")


def test_a_sidecar_that_is_a_link_to_the_photo_never_leads_to_writing_it(photo):
    sidecar_of(photo).symlink_to(photo)
    save_edit(identify(photo), BRIGHT, Basis(), seen=None, insist=True)
    assert (saved_edit(photo), photo.read_bytes()) == (BRIGHT, jpeg())


def test_a_sidecar_that_is_a_pipe_is_reported_and_not_waited_for(photo):
    os.mkfifo(sidecar_of(photo))
    with pytest.raises(SavedEditError, match="not a file"):
        saved_edit(photo)


def test_a_second_window_must_insist_to_replace_a_newer_edit(photo):
    file, first = identify(photo), save(photo, BRIGHT)
    save(photo, DARK)
    with pytest.raises(ConflictError):
        save_edit(file, Edit(), Basis(), seen=first)
    assert saved_edit(photo) == DARK
    save_edit(file, Edit(), Basis(), seen=first, insist=True)
    assert saved_edit(photo) == Edit()


@pytest.mark.parametrize(
    ("change", "word"),
    [
        (lambda text: text[:90], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[1]", "damaged"),
        (lambda text: text.replace("1.2", "NaN"), "damaged"),
        (lambda text: text.replace("1.2", "null"), "damaged"),
        (lambda text: text.replace('"rating": 4', '"rating": 4.0'), "damaged"),
        (lambda text: text.replace('"amount": 1.2', '"amount": true'), "damaged"),
        (lambda text: text.replace('"basis": {', '"basis": {"look": 99,'), "newer"),
        (lambda text: json.dumps({"flowlight": 3}), "newer"),
        (lambda text: text.replace("warmth", "unheard_of"), "newer"),
    ],
)
def test_a_damaged_or_newer_sidecar_is_reported_and_kept(photo, change, word):
    sidecar_of(photo).write_text(content := change(SAMPLE.read_text()))
    with pytest.raises(SavedEditError, match=word):
        saved_edit(photo)
    with pytest.raises(SavedEditError, match=word):
        save_edit(identify(photo), BRIGHT, Basis(), seen=None)
    save_edit(identify(photo), BRIGHT, Basis(), seen=None, insist=True)
    assert saved_edit(photo) == BRIGHT
    assert [path.read_text() for path in photo.parent.glob("*.kept-*")] == [content]


def test_a_full_disk_leaves_the_last_edit_whole(photo, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    save(photo, BRIGHT)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        save(photo, DARK)
    assert saved_edit(photo) == BRIGHT
    assert set(photo.parent.iterdir()) == {photo, sidecar_of(photo)}


def test_looking_up_an_edit_imports_neither_torch_nor_qt():
    code = "import sys, engine.library.edits.lookup; sys.exit(bool({'torch', 'PySide6'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_an_edit_that_names_a_missing_style_opens_whole(photo):
    sidecar_of(photo).write_text(SAMPLE.read_text().replace("underwater", "Anna's weddings"))
    assert saved_edit(photo) == replace(record_at(SAMPLE).edit, style="Anna's weddings")


@pytest.mark.parametrize("style", ["", "../natural", "a\\b", "two\nlines", 7, None])
def test_a_style_is_only_ever_a_name(style):
    with pytest.raises(ValueError, match="must be a name"):
        Edit(style=style)


def test_only_the_settings_that_are_in_use_are_written(photo):
    for edit, new in [
        (BRIGHT, {"t"}),
        (Edit(lut=Lut("Film.cube", "ab" * 16, photo)), {"lut"}),
        (Edit(lut_strength=0.5), {"lut_strength"}),
    ]:
        save(photo, edit)
        assert saved_edit(photo) == edit
        assert {*json.loads(sidecar_of(photo).read_text())["edit"]} == new


@pytest.mark.parametrize("lut", ["Film.cube", {}, {"name": "Film.cube", "digest": "../other"}])
def test_a_lut_that_is_not_a_name_and_a_digest_is_damage(photo, lut):
    sidecar_of(photo).write_text(SAMPLE.read_text().replace('"t": null', f'"lut": {json.dumps(lut)}'))
    with pytest.raises(SavedEditError, match="damaged"):
        saved_edit(photo)
