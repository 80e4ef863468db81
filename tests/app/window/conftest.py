"""The real window, on an X server of the tests' own."""

import os
import shutil
import subprocess

import pytest

from app.window.application import open_window, prepare
from tests.app.window.driver import Driver, write_photo


@pytest.fixture(scope="session")
def qapp_args():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QT_QPA_PLATFORM", "xcb" if shutil.which("Xvfb") else "offscreen")
        if shutil.which("Xvfb"):
            # It ends with its last client: stopping it under Qt would take the test run down too.
            command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-terminate"]
            server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
            patch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield ["flowlight"]


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    qapp.setQuitOnLastWindowClosed(False)
    assert qapp.platformName() == os.environ["QT_QPA_PLATFORM"]
    return qapp


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def launch(application, qtbot):
    drivers = []

    def launch():
        drivers.append(Driver(open_window([], "cpu"), qtbot))
        drivers[-1].activate()
        return drivers[-1]

    yield launch
    for driver in drivers:
        driver.kill()


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def shoot(tmp_path):
    """Five photos, each taken a minute after the last."""
    for number in range(5):
        write_photo(tmp_path / "shoot" / f"{number}.jpg", seed=number, taken=f"2024:05:01 10:0{number}:00")
    return tmp_path / "shoot"
