import threading

import pytest

from engine.edit import STYLES
from engine.learning.errors import CancelledError
from engine.learning.learn import learn_style
from engine.styles import style_names
from tests.engine.learning.looks import sepia
from tests.engine.learning.shoots import write_shoot


@pytest.mark.parametrize("stage", ["reading", "learning"])
def test_cancelling_stops_at_once_and_saves_nothing(tmp_path, monkeypatch, stage):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    cancel, seen = threading.Event(), []

    def watch(progress):
        assert not cancel.is_set()
        seen.append(progress.share)
        if progress.stage == stage and len(seen) > 1:
            cancel.set()

    with pytest.raises(CancelledError):
        learn_style(*write_shoot(tmp_path, sepia, 5), "mine", progress=watch, cancel=cancel)
    assert seen == sorted(seen) and style_names() == STYLES
