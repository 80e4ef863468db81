import logging
import subprocess
import sys
import threading
from importlib.metadata import version

import pytest

from app.commands import export
from app.log import MOST_BYTES, log_error, log_path, logging_to_file
from engine.backends.device import report_fallback
from tests.support.commands import run
from tests.support.shared import ROOT

FALLBACK = "the GPU ran out of memory, so the CPU does the work"


@pytest.fixture(autouse=True)
def own_log(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def run_export(monkeypatch, work):
    monkeypatch.setattr(export, "run", lambda _: work() or 0)
    return run("export", "a.jpg", "-o", "out")


def test_a_bad_option_makes_no_log(tmp_path):
    assert run("export", tmp_path, "-o", tmp_path / "out", "--quality", "0")[0] == 2
    assert not (tmp_path / "state").exists()


def test_an_uncaught_error_is_logged_with_the_version_and_still_raised(monkeypatch):
    hooks = sys.excepthook, threading.excepthook
    with pytest.raises(ZeroDivisionError):
        run_export(monkeypatch, lambda: 1 / 0)
    text = log_path().read_text()
    assert f"Flowlight {version('flowlight')}" in text and text.count("Traceback") == 1 and "1 / 0" in text
    assert (sys.excepthook, threading.excepthook) == hooks


def test_an_error_on_another_thread_is_logged_and_printed():
    script = """
import threading, app.log
with app.log.logging_to_file():
    (thread := threading.Thread(target=lambda: 1 / 0)).start()
    thread.join()
"""
    said = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True).stderr
    assert said.count("ZeroDivisionError") == log_path().read_text().count("ZeroDivisionError") == 1


def test_the_engines_warnings_are_also_said_once_and_its_tracebacks_only_logged(monkeypatch):
    def work():
        report_fallback("ran out of memory")
        logging.getLogger("engine.export").error("An export failed", exc_info=KeyError("caf\udce9"))

    assert run_export(monkeypatch, work) == (0, [FALLBACK])
    assert FALLBACK in log_path().read_text() and "KeyError" in log_path().read_text()


def test_the_log_stays_small_and_keeps_the_latest():
    with logging_to_file():
        for number in range(40):
            log_error(ValueError(f"{'x' * (MOST_BYTES // 10)} number {number}"))
    sizes = [file.stat().st_size for file in log_path().parent.iterdir()]
    assert len(sizes) == 2 and max(sizes) <= MOST_BYTES and log_path().read_text().endswith("number 39\n")


@pytest.mark.parametrize("obstacle", ["a file for its folder", "a folder for its file", "a full disk"])
def test_a_log_that_cannot_be_written_stops_nothing(tmp_path, monkeypatch, obstacle):
    def full(_handler):
        raise OSError(28, "No space left on device")

    if obstacle == "a file for its folder":
        (tmp_path / "state").touch()
    elif obstacle == "a folder for its file":
        log_path().mkdir(parents=True)
    else:
        monkeypatch.setattr(logging.FileHandler, "flush", full)
    assert run_export(monkeypatch, lambda: not report_fallback("ran out of memory")) == (0, [FALLBACK])
