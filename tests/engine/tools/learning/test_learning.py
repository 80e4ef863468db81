import subprocess
import sys
import threading

import pytest

from engine.adjust.edit import STYLES
from engine.library.styles import style_names, style_path
from engine.tools.learning.learn import learn_style
from engine.tools.learning.report import CancelledError
from tests.engine.tools.learning.looks import sepia
from tests.engine.tools.learning.shoots import write_shoot
from tests.support.shared import ROOT


@pytest.mark.parametrize("stage", ["reading", "learning"])
def test_cancelling_stops_at_once_and_saves_nothing(tmp_path, monkeypatch, stage):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    cancel, seen = threading.Event(), []

    def watch(now, share):
        assert not cancel.is_set()
        seen.append(share)
        if now == stage and len(seen) > 1:
            cancel.set()

    with pytest.raises(CancelledError):
        learn_style(*write_shoot(tmp_path, sepia, 5), "mine", progress=watch, cancel=cancel)
    assert seen == sorted(seen) and style_names() == STYLES


def test_the_same_pairs_give_the_same_file_and_nothing_imports_torchs_compiler(tmp_path):
    """Importing it would make learning a tenth slower."""
    code = """
import sys
from pathlib import Path
from engine.tools.learning import fitting, learn
learn.STEPS, fitting._PIXELS, fitting._STEPS = 5, 512, 1
for name in "ab":
    learn.learn_style(*map(Path, sys.argv[1:]), name, progress=lambda stage, share: None)
sys.exit("torch._dynamo" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code, *write_shoot(tmp_path, sepia, 5)], cwd=ROOT, check=True)
    assert style_path("a").read_bytes() == style_path("b").read_bytes()
