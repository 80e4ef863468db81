import threading

import pytest

from engine.adjust.edit import STYLES
from engine.library.styles import style_names
from engine.tools.learning.errors import CancelledError
from engine.tools.learning.learn import learn_style
from tests.engine.tools.learning.looks import sepia
from tests.engine.tools.learning.shoots import write_shoot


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
