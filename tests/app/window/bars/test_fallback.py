import pytest

from app.window.application import open_window
from tests.app.window.driver import Driver
from tests.support.processors import failing, install_card


@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_a_failed_gpu_is_reported_once_and_the_photos_still_show(
    device, application, qtbot, shoot, monkeypatch
):
    install_card(monkeypatch, failing("render", RuntimeError("the device is lost")))
    user, told = Driver(open_window([shoot], device), qtbot), []
    user.session.loader.fell_back.connect(told.append)
    try:
        user.until(lambda: told and len(user.session.thumbnails.cache.held) == 5)
        assert told == ["the GPU failed (the device is lost), so the CPU does the work"]
        assert "the device is lost" in user.session.notices.current.text
        assert "CPU, because the GPU failed" in user.window.statusBar().device.toolTip()
    finally:
        user.kill()
