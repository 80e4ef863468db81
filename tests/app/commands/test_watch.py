"""`flowlight export --watch`, as a process that is signalled and killed."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from engine.files.mark import mark_of, source_id
from engine.files.metadata.tags import read_tags
from tests.engine.tools.watching.rig import names, shoot
from tests.support.commands import run
from tests.support.shared import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, and XDG_DATA_HOME")

PATIENCE = 180  # seconds; only a failing test waits this long
AS_STYLES = "import sys; from app.cli import main; sys.exit(main())"
# No renderer to load, and no seconds to sit out.
QUICK = """
import os, sys, types
from engine.tools.watching import arrivals
from engine.tools.watching import watch
from tests.support.exporting import PlainDeveloper
sys.modules["engine.develop.developer"] = types.SimpleNamespace(Developer=lambda device: PlainDeveloper())
arrivals.POLL = arrivals.SETTLE = 0.02
"""
DIES_BEFORE_RECORDING = "watch.flush_names = lambda _: os.kill(os.getpid(), 9)\n"


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*words, prelude=QUICK):
        command = [sys.executable, "-c", prelude + AS_STYLES, "export", "--watch", *map(str, words)]
        environment = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data"), "OMP_NUM_THREADS": "1"}
        process = subprocess.Popen(command, cwd=ROOT, env=environment, stderr=subprocess.PIPE, text=True)
        started.append((process, timer := threading.Timer(PATIENCE, process.kill)))
        timer.start()
        return process

    yield start
    for process, timer in started:
        timer.cancel()
        with process:
            process.kill()


def hear(process, words):
    assert any(words in line for line in process.stderr), f"it ended without saying {words!r}"


def test_it_exports_what_arrives_until_it_is_stopped(start, tmp_path):
    folder = shoot(tmp_path / "in" / "a.jpg").parent
    data = shoot(tmp_path / "b.jpg", 1).read_bytes()
    (folder / "b.jpg").write_bytes(data[:2000])
    process = start(folder, "-o", folder / "out", "--recursive", "--device", "cpu", prelude="")
    hear(process, "a.jpg")
    (folder / "b.jpg").write_bytes(data)
    hear(process, "wrote")
    process.send_signal(signal.SIGINT)
    assert process.stderr.read() == "Exported 2 of 2 photos.\n" and process.wait() == 0
    assert names(folder) == ["a.jpg", "b.jpg", "out/a.jpg", "out/b.jpg"]


def test_kills_neither_repeat_nor_lose_a_photo(start, tmp_path):
    photos = [shoot(tmp_path / "in" / f"{number}.jpg", number) for number in range(24)]
    words = (tmp_path / "in", "-o", out := tmp_path / "out", "--name", "{sequence}")
    assert start(*words, prelude=QUICK + DIES_BEFORE_RECORDING).wait() == -signal.SIGKILL
    assert list(out.glob("*.jpg"))
    hear(process := start(*words), "wrote")
    process.kill()
    process.wait()
    photos.append(shoot(tmp_path / "in" / "99.jpg", 99))
    hear(process := start(*words), "0025.jpg")
    photos.append(shoot(tmp_path / "in" / "100.jpg", 100))  # its batch begins when the others' has ended
    hear(process, "0026.jpg")
    process.terminate()
    assert process.wait() == 0
    exports = sorted(out.glob("*.jpg"))
    assert [path.stem for path in exports] == [f"{number:04}" for number in range(1, 27)]
    assert [mark_of(read_tags(path)).source for path in exports] == list(map(source_id, photos))


def test_it_waits_for_a_folder_and_a_second_watch_is_refused(start, tmp_path):
    words = (tmp_path / "card", "-o", tmp_path / "out")
    hear(process := start(*words), "waiting for it")
    hear(second := start(*words), "another watch is exporting to")
    assert second.wait() == 2
    shoot(tmp_path / "card" / "a.jpg")
    hear(process, "wrote")


def test_a_file_cannot_be_watched(tmp_path):
    status, said = run("export", "--watch", shoot(tmp_path / "a.jpg"), "-o", tmp_path / "out")
    assert status == 2 and "takes folders" in said[0]
