import sys

import pytest
from PySide6.QtCore import QTimer

from app.log import log_path, logging_to_file
from app.state.jobs.workers import Job
from engine.core.errors import PhotoError


def test_it_opens_before_anything_is_logged(user, shoot):
    with logging_to_file():
        user.drop(shoot)
    user.window.commands["log"].trigger()
    assert user.listed() == ["Nothing has been logged."] and not log_path().parent.exists()


@pytest.mark.qt_no_exception_capture
def test_it_shows_unexpected_errors_on_workers_and_in_slots(user, monkeypatch):
    def refuse():
        raise PhotoError("the file is empty")

    printed, failures = [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: printed.append(kind))
    with logging_to_file():
        for work in (refuse, lambda: {}["on a worker"]):
            user.session.workers.run(Job(work, print, failures.append))
        QTimer.singleShot(0, lambda: 1 / 0)
        user.until(lambda: printed and len(failures) == 2)
    user.window.commands["log"].trigger()
    text = "\n".join(user.listed())
    assert text.count("Traceback") == 2 and "KeyError: 'on a worker'" in text and "ZeroDivisionError" in text
    assert printed == [ZeroDivisionError]
