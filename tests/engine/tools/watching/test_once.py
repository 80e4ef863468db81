"""Every photo is exported once, whatever happens to the folders and the program."""

import errno
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.export.template import fill_template, sequence_pattern
from engine.files.mark import mark_of, source_id
from engine.files.metadata.facts import Facts
from engine.files.metadata.tags import read_tags
from engine.tools.watching.record import WatchRecord, WatchRecordError, open_record, record_path
from tests.engine.tools.watching.rig import Rig, names, shoot
from tests.support.exporting import contents, export
from tests.support.pictures import CAMERA_TAGS, add_tags


class Killed(BaseException):
    pass


def run_until_killed(rig):
    """After an export is written, and before it is recorded."""

    def die(_folder):
        raise Killed

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr("engine.tools.watching.watch.flush_names", die)
        rig.run()


@pytest.mark.parametrize("inside", ["", "out"])
def test_it_never_takes_its_own_output(rig, inside):
    rig.out = rig.folder / inside
    original = shoot(rig.folder / "a.jpg").read_bytes()
    for _ in range(2):
        rig.start(recursive=True)
        rig.run(9)
    (name,) = rig.written
    (rig.out / name).rename(rig.folder / "finished.jpg")
    rig.run(9)
    assert names(rig.folder) == ["a.jpg", "finished.jpg"] and (rig.folder / "a.jpg").read_bytes() == original


def test_exports_from_elsewhere_are_photos_like_any_other(rig):
    export([shoot(rig.elsewhere / "a.jpg")], rig.folder)
    rig.start()
    rig.run()
    assert rig.written == ["a.jpg"]


def test_a_restart_reads_no_old_file_and_takes_what_came_meanwhile(rig, monkeypatch):
    shoot(rig.folder / "a.jpg")
    rig.start(name="{sequence}")
    rig.run()
    shutil.rmtree(rig.out)
    os.utime(shoot(rig.folder / "b.jpg", 1), (1e8, 1e8))
    opened, usual = set(), Path.open
    monkeypatch.setattr(Path, "open", lambda path, *a, **k: opened.add(path.name) or usual(path, *a, **k))
    rig.start(name="{sequence}")
    rig.run()
    assert names(rig.out) == ["0002.jpg"] and "b.jpg" in opened and "a.jpg" not in opened


@pytest.mark.parametrize("name", ["{name}", "x{sequence}"])
def test_an_export_that_was_written_and_not_recorded_is_not_repeated(rig, name):
    shoot(rig.folder / "b.jpg")
    rig.start(name=name)
    run_until_killed(rig)
    before = contents(rig.out)
    shoot(rig.folder / "a.jpg", 1)
    rig.start(name=name)
    rig.run()
    assert len(before) == len(rig.written) == 1 and len(names(rig.out)) == 2
    assert before.items() < contents(rig.out).items()


def test_it_carries_on_from_a_plain_export(rig):
    for seed, name in enumerate("bcd"):
        shoot(rig.folder / f"{name}.jpg", seed)
    export([rig.folder], rig.out, name="{date:%Y/%m}/{name}-{sequence:02}")
    shoot(rig.folder / "a.jpg", 9)
    rig.start(name="{date:%Y/%m}/{name}-{sequence:02}")
    rig.run()
    assert rig.written == ["undated/a-04.jpg"]


@given(
    st.sampled_from(["{sequence}", "{name}{seq:3}", "{sequence}{name}", "a.b/{camera} ({sequence:1})"]),
    st.from_regex(r"[A-Z]{1,3}[0-9]{0,4}", fullmatch=True),
    st.integers(1, 999),
)
@settings(max_examples=30, deadline=None, derandomize=True, database=None)
def test_a_number_is_read_back_from_its_name(template, name, number):
    path = Path("/out") / fill_template(template, name, number, Facts)
    assert int(sequence_pattern(template).search(path.as_posix())[1]) == number


def test_a_reused_name_is_a_new_photo_and_a_retagged_one_is_not(rig):
    rig.start()
    for seed in (0, 1):  # of one size and one time
        os.utime(shoot(rig.folder / "DSC_0001.tif", seed), (1e9, 1e9))
        rig.run()
    shoot(path := rig.folder / "b.jpg")
    rig.run()
    add_tags(path, {"Xmp.xmp.Rating": "4"})
    shutil.copy(path, rig.folder / "copy.jpg")
    rig.run()
    assert rig.written == ["DSC_0001.jpg", "DSC_0001 (2).jpg", "b.jpg", "copy.jpg"]


def test_a_photo_that_was_renamed_to_make_room_is_not_repeated(rig):
    shoot(path := rig.folder / "a.jpg")
    rig.start()
    rig.run()
    path.rename(rig.folder / "old.jpg")
    shoot(path, 1)
    rig.start()
    rig.run()
    assert rig.written == ["a.jpg", "a (2).jpg"]


def test_a_photo_that_is_written_over_during_its_export_is_not_missed(rig):
    shoot(path := rig.folder / "a.jpg")
    seeds = [1]
    rig.developer.meanwhile = lambda: seeds and shoot(path, seeds.pop())
    rig.start()
    rig.run(9)
    export([path], rig.elsewhere)
    assert contents(rig.out) == contents(rig.elsewhere)


def test_a_card_goes_away_and_comes_back(rig):
    shoot(rig.folder / "DCIM" / "a.jpg")
    shoot(rig.folder / "DCIM" / "no.jpg", 5, {"Xmp.xmp.Rating": "-1"})
    rig.start(recursive=True)
    rig.run()
    shoot(rig.folder / "DCIM" / "b.jpg", 1)
    rig.run(1)
    away = rig.folder.rename(rig.elsewhere / "card")
    rig.run(9)
    shutil.copytree(away, rig.folder)  # other inodes and times, as after a remount
    rig.run()
    assert rig.written == ["DCIM/a.jpg", "DCIM/b.jpg"] and len(rig.report.rejected) == 1
    assert [line.split(": ")[1] for line in rig.said[1:3]] == [
        "the folder cannot be read",
        "the folder is back",
    ]


@pytest.mark.parametrize("fault", ["full disk", "unmounted", "record"])
def test_a_failure_of_the_output_is_said_once_and_tried_again(rig, monkeypatch, fault):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def no_room(*_):
        raise sqlite3.OperationalError("database or disk is full")

    shoot(rig.folder / "a.jpg")
    rig.start(name="{sequence}")
    with monkeypatch.context() as patch:
        if fault == "full disk":
            patch.setattr(os, "fsync", full)
        elif fault == "unmounted":
            patch.setattr(os.path, "ismount", lambda _: False)
        else:
            patch.setattr(WatchRecord, "add", no_room)
        rig.run(200, step=10)
    assert len(rig.said) == 1 and "cannot be written" in rig.said[0]
    assert names(rig.out) == ["0001.jpg"] * (fault == "record")
    rig.run(80, step=10)
    assert names(rig.out) == ["0001.jpg"] and "failed" not in {one.status for one in rig.report.outcomes}


def test_a_name_need_not_be_utf8(rig):
    shoot(rig.folder / os.fsdecode(b"caf\xe9.jpg"))
    for _ in range(2):
        rig.start()
        rig.run()
    assert len(rig.written) == 1


def test_a_record_that_is_in_use_newer_or_damaged_is_refused(rig):
    rig.start()
    with pytest.raises(WatchRecordError, match="another watch"), open_record(rig.out):
        pass
    rig.stop()
    with closing(sqlite3.connect(record_path(rig.out))) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(WatchRecordError, match="newer release"):
        rig.start()
    record_path(rig.out).write_bytes(b"rubbish" * 99)
    with pytest.raises(WatchRecordError, match="cannot be used"):
        rig.start()


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE photos SET taken = 'yesterday'",
        "UPDATE photos SET taken = '2021-03-04T05:06:07Z'",
        "UPDATE photos SET path = 7",
        "UPDATE photos SET place = 'text'",
        "UPDATE stamps SET stamp = NULL",
        "UPDATE numbers SET content = x'00'",
        "INSERT INTO adopted VALUES (NULL)",
        "ALTER TABLE photos DROP COLUMN taken",
        "DROP TABLE numbers",
    ],
)
def test_a_damaged_row_or_table_is_refused_by_the_records_name(rig, damage):
    shoot(rig.folder / "a.jpg", tags=CAMERA_TAGS)
    rig.start()
    rig.run(20, step=5)
    rig.start()
    rig.stop()
    with closing(sqlite3.connect(record_path(rig.out))) as database, database:
        database.execute(damage)
    with pytest.raises(WatchRecordError, match=r"\.sqlite, (is damaged|cannot be used)"):
        rig.start()


EVENTS = ("shoot", "shoot", "stall", "reuse", "wait", "restart", "kill", "collect", "away")


@given(st.lists(st.sampled_from(EVENTS), min_size=4, max_size=12), st.booleans())
@settings(max_examples=15, deadline=None, derandomize=True, database=None)
def test_whatever_happens_each_photo_is_exported_once_with_its_own_number(events, into_itself):
    with tempfile.TemporaryDirectory() as home:
        rig, expected, unfinished = Rig(Path(home)), [], {}
        rig.out = rig.folder if into_itself else rig.out

        def restart():
            rig.start(name="x{sequence}")

        restart()
        for seed, event in enumerate(events):
            if event in ("shoot", "stall", "reuse"):
                name = "same.jpg" if event == "reuse" else f"{seed}.jpg"
                data = (photo := shoot(Path(home, "camera", name), seed)).read_bytes()
                expected.append(source_id(photo))
                if event == "reuse":
                    rig.run()  # what is written over before it can be read is beyond any watch
                unfinished |= {name: data} if event == "stall" else {}
                (rig.folder / name).write_bytes(data[:2000] if event == "stall" else data)
                rig.run(1)
            elif event == "wait":
                rig.run(60, step=20)
            elif event == "collect":
                rig.run()
                for path in list(rig.out.glob("x*")):
                    path.rename(rig.elsewhere / f"{seed}-{path.name}")
            elif event == "away" and not into_itself:
                away = rig.folder.rename(Path(home, "away"))
                rig.run()
                away.rename(rig.folder)
            else:
                if event == "kill":
                    run_until_killed(rig)
                restart()
        for name, data in unfinished.items():
            (rig.folder / name).write_bytes(data)
        rig.run(6)
        rig.stop()
        exports = [*rig.out.glob("x*"), *rig.elsewhere.iterdir()]
        assert sorted(mark_of(read_tags(path)).source for path in exports) == sorted(expected)
        assert len({path.name.partition("x")[2][:4] for path in exports}) == len(exports)
