"""Nothing but a photo's own earlier export is ever replaced, and nothing partial is ever left."""

import errno
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from engine.adjust.edit import NEUTRAL, Edit
from engine.export import batch
from engine.export.batch import summarise
from engine.export.budget import MemoryBudget
from engine.files.read import read_photo
from engine.files.scan import Source
from engine.library.edits.opening import starting_edit
from tests.support.dng import write_dng
from tests.support.exporting import PlainDeveloper, contents, export
from tests.support.pictures import CAMERA_TAGS, add_tags, difference, scene, write_picture
from tests.support.shared import ROOT

POLICIES = ("rename", "skip", "overwrite")


@pytest.fixture
def shoot(tmp_path):
    for seed in range(6):
        write_picture(tmp_path / "in" / f"{seed}.png", scene(seed=seed))
    return tmp_path / "in"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def one_at_a_time(monkeypatch):
    monkeypatch.setattr(batch, "worker_count", lambda: 1)


def statuses(outcomes):
    return [outcome.status for outcome in outcomes]


def outputs(outcomes):
    return [outcome.output.name for outcome in outcomes]


def assert_skip_finishes_the_job(shoot, out, done):
    assert len([name for name in contents(out) if not name.startswith(".")]) == done
    assert statuses(export([shoot], out, if_exists="skip")).count("skipped") == done
    assert sorted(contents(out)) == [f"{seed}.jpg" for seed in range(6)]
    for seed in range(6):
        assert difference(read_photo(out / f"{seed}.jpg").pixels, scene(seed=seed)) < 1.5


@pytest.mark.parametrize("policy", POLICIES)
def test_unrelated_photos_of_one_name_exported_into_their_own_folder(tmp_path, policy):
    raw = write_dng(tmp_path / "a.dng")
    write_picture(tmp_path / "a.jpg")
    write_picture(tmp_path / "A.png")
    originals = contents(tmp_path)
    assert outputs(export([tmp_path], tmp_path, if_exists=policy)) == ["a (2).jpg", "a (3).jpg", "A (4).jpg"]
    before = contents(tmp_path)
    (again,) = export([raw], tmp_path, if_exists=policy, quality=20)
    changed = {name for name, data in contents(tmp_path).items() if before.get(name) != data}
    assert changed == {"rename": {"a (5).jpg"}, "skip": set(), "overwrite": {"a (2).jpg"}}[policy]
    assert again.status == ("skipped" if policy == "skip" else "exported")
    assert originals.items() <= contents(tmp_path).items()


@pytest.mark.parametrize("policy", POLICIES)
def test_another_photos_export_is_a_clash(tmp_path, out, policy):
    first, second = (write_picture(tmp_path / str(seed) / "IMG_1.jpg", scene(seed=seed)) for seed in (1, 2))
    export([first], out)
    assert outputs(export([second], out, if_exists=policy)) == ["IMG_1 (2).jpg"]


def test_an_export_that_is_an_input_is_an_original(tmp_path):
    (first,) = export([raw := write_dng(tmp_path / "a.dng")], tmp_path)
    before = first.output.read_bytes()
    assert "a.jpg" not in outputs(export([raw, first.output], tmp_path, if_exists="overwrite", quality=20))
    assert first.output.read_bytes() == before


def test_its_own_export_is_known_after_the_source_is_moved_and_rated(tmp_path, out):
    export([source := write_picture(tmp_path / "card" / "a.jpg")], out)
    moved = add_tags(source.rename(tmp_path / "a.jpg"), {"Xmp.xmp.Rating": "3"})
    assert statuses(export([moved], out, if_exists="skip")) == ["skipped"]


def test_links_in_the_output_folder_lead_nowhere(shoot, out, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    out.mkdir()
    (out / "0.jpg").symlink_to(elsewhere / "new.jpg")
    (out / "link").symlink_to(elsewhere)
    assert outputs(export([shoot / "0.png"], out, if_exists="overwrite")) == ["0 (2).jpg"]
    assert "leads out of the output folder" in export([shoot / "0.png"], out, name="link/{name}")[0].message
    assert not contents(elsewhere)


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("name", ["a.jpg", "A.JPG"])
def test_a_file_that_appears_during_the_export_is_kept(tmp_path, out, policy, name):
    out.mkdir()
    developer = PlainDeveloper(lambda: (out / name).write_text("mine"))
    outcomes = export([write_picture(tmp_path / "a.png")], out, developer=developer, if_exists=policy)
    assert outputs(outcomes) == ["a (2).jpg"] and (out / name).read_text() == "mine"


@pytest.mark.parametrize("has_links", [True, False])
def test_two_exports_at_once_lose_nothing(tmp_path, out, monkeypatch, has_links):
    def refuse(*_paths):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    monkeypatch.setattr("engine.export.listing.list_names", lambda _: [])  # both look before either writes
    developer = PlainDeveloper(threading.Barrier(2, timeout=60).wait)
    sources = [write_picture(tmp_path / str(seed) / "a.png", scene(seed=seed)) for seed in (0, 5)]
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(
            lambda path: export([path], out, developer=developer, if_exists="overwrite"), sources
        )
    for seed, (outcome,) in zip((0, 5), results, strict=True):
        assert difference(read_photo(outcome.output).pixels, scene(seed=seed)) < 1.5
    assert sorted(contents(out)) == ["a (2).jpg", "a.jpg"]


def test_a_cancelled_batch(shoot, out, one_at_a_time):
    cancel = threading.Event()
    developer = PlainDeveloper(lambda: (out / "1.jpg").exists() and cancel.set())
    outcomes = export([shoot], out, developer=developer, cancel=cancel)
    assert summarise(outcomes) == "Exported 2 of 6 photos; 4 cancelled."
    assert_skip_finishes_the_job(shoot, out, 2)


@pytest.mark.parametrize(("call", "code"), [("fsync", errno.ENOSPC), ("mkdir", errno.EROFS)])
def test_a_full_disk_or_a_read_only_folder(shoot, out, monkeypatch, one_at_a_time, call, code):
    export([shoot / "0.png"], out)
    before, developed = contents(out), []

    def fail(*_args, **_options):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(Path if call == "mkdir" else os, call, fail)
        outcomes = export(
            [shoot], out, if_exists="overwrite", developer=PlainDeveloper(lambda: developed.append(1))
        )
    assert {outcome.message for outcome in outcomes} == {
        f"the export cannot be written: {os.strerror(code).lower()}"
    }
    assert contents(out) == before and len(developed) == 1
    assert_skip_finishes_the_job(shoot, out, 1)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_batch_that_is_killed_while_it_writes(shoot, out):
    code = """
import os, signal, sys
from pathlib import Path
from engine.export import batch
from tests.support.exporting import export
shoot, out = map(Path, sys.argv[1:])
batch.worker_count = lambda: 1
os.fsync = lambda _: (out / "2.jpg").exists() and os.kill(os.getpid(), signal.SIGKILL)
export([shoot], out)
"""
    originals, root = contents(shoot), ROOT
    assert subprocess.run([sys.executable, "-c", code, shoot, out], cwd=root).returncode == -signal.SIGKILL
    assert len(contents(out)) == 4 and contents(shoot) == originals
    assert_skip_finishes_the_job(shoot, out, 3)


def test_a_fault_in_one_photo_stops_no_other(shoot, out, one_at_a_time):
    faults = [RuntimeError("first\nsecond"), MemoryError()]

    def meanwhile():
        if faults:
            raise faults.pop(0)

    threads = set()
    outcomes = export(
        [shoot],
        out,
        developer=PlainDeveloper(meanwhile),
        progress=lambda _: threads.add(threading.get_ident()),
    )
    assert statuses(outcomes) == ["failed"] * 2 + ["exported"] * 4
    assert outcomes[0].message == "unexpected RuntimeError: first second"
    assert threads == {threading.get_ident()}


def test_a_raw_that_cannot_be_decoded_gives_way_to_its_jpeg(tmp_path, out):
    for stem in "ab":
        raw = write_dng(tmp_path / "in" / f"{stem}.dng")
        write_picture(raw.with_suffix(".jpg"), tags=CAMERA_TAGS)
    raw.write_bytes(raw.read_bytes()[:5000])
    good, substituted = outcomes = export([raw.parent], out)
    assert (
        read_photo(good.output).pixels.std() < 1
        and difference(read_photo(substituted.output).pixels, scene()) < 2
    )
    assert substituted.message == "made from b.jpg, because the file is damaged or cut off"
    assert summarise(outcomes) == (
        "Exported 2 of 2 photos; left out the other half of 1 RAW+JPEG pair; "
        "used the other half of 1 RAW+JPEG pair instead."
    )
    assert statuses(export([raw.parent], out, if_exists="skip")) == ["skipped"] * 2


@pytest.mark.parametrize("form", ["jpeg", "png", "tiff", "webp", "avif"])
def test_a_look_is_never_applied_twice(shoot, tmp_path, form):
    (first,) = export([shoot / "0.png"], tmp_path / "1", edit=Edit(), format=form)
    (second,) = export([first.output], tmp_path / "2")
    (cropped,) = export([shoot / "0.png"], tmp_path / "3", edit=replace(NEUTRAL, quarter_turns=1))
    assert [starting_edit(Source(outcome.output)) for outcome in (first, second, cropped)] == [
        NEUTRAL,
        NEUTRAL,
        Edit(),
    ]


@pytest.mark.parametrize("form", ["jpeg", "png", "tiff", "webp", "avif"])
def test_alpha_is_kept_where_the_format_has_it_and_hides_nothing(tmp_path, out, form):
    alpha = np.tile(np.repeat([255, 128, 0, 0], 16).astype(np.uint8), (48, 1))
    (outcome,) = export([write_picture(tmp_path / "a.png", np.dstack([scene(), alpha]))], out, format=form)
    pixels = np.asarray(Image.open(outcome.output))
    assert difference(pixels[:, :16, :3], scene()[:, :16]) < 2.5
    if form == "jpeg":
        assert pixels[:, 32:].min() > 250
    else:
        assert difference(pixels[..., 3], alpha) < 0.5 and pixels[:, 48:, :3].max() < 10


def test_a_picture_too_long_for_its_format_says_so(tmp_path, out):
    (outcome,) = export(
        [write_picture(tmp_path / "a.png", scene(20_000, 3))], out, format="webp", long_edge=10**6
    )
    assert outcome.message.startswith("WebP holds at most 16383 pixels a side, and this is 20000x3")


def test_the_budget_admits_what_fits_and_anything_alone():
    budget, order, asked = MemoryBudget(10), [], threading.Event()

    def large():
        asked.set()
        with budget.hold(50):
            order.append("large")

    with ThreadPoolExecutor(1) as pool, budget.hold(4), budget.hold(6):
        waiting = pool.submit(large)
        asked.wait()
        with pytest.raises(TimeoutError):
            waiting.result(0.05)
        order.append("small")
    assert order == ["small", "large"]
