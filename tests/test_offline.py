"""No library gets to report on the user. A watch on imports keeps even a failing test from loading one so."""

import os
import subprocess
import sys

import pytest
from PIL import Image

from tests.support.shared import ROOT

WATCH = """
import os, sys

SWITCHES = {"onnxruntime": "ORT_DISABLE_TELEMETRY", "huggingface_hub": "HF_HUB_DISABLE_TELEMETRY"}

class Watch:
    def find_spec(name, *_):
        if name in SWITCHES:
            print(name, switch := os.environ.get(SWITCHES[name]), flush=True)
            if switch != "1" or "STOP_AT_IMPORT" in os.environ:
                os._exit(0)

sys.meta_path.insert(0, Watch)
"""


@pytest.fixture
def watched(tmp_path):
    """Runs Python in a fresh home, and gives each reporting library that it imported, with its switch."""
    for name in ("watch", "home", "temporary"):
        (tmp_path / name).mkdir()
    (tmp_path / "watch" / "sitecustomize.py").write_text(WATCH)
    Image.effect_noise((96, 64), 40).save(tmp_path / "a.jpg")
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path / "home"),
        "TMPDIR": str(tmp_path / "temporary"),
        "PYTHONPATH": os.pathsep.join(map(str, (tmp_path / "watch", ROOT))),
        "QT_QPA_PLATFORM": "offscreen",
    }
    return lambda *words, **more: subprocess.check_output(
        [sys.executable, *words], cwd=tmp_path, env=environment | more, text=True
    ).splitlines()


@pytest.mark.parametrize(
    "words",
    [
        [ROOT / "main.py"],
        [ROOT / "main.py", "export", "a.jpg", "-o", "out", "--device", "cpu"],
        ["-c", "import engine.backends.cpu.processor"],
        ["-c", "import engine, os, sys; os.system(f'{sys.executable} -c \"import onnxruntime\"')"],
        ["-c", "import tests.conftest, onnxruntime"],
        ["-m", "tests.benchmarks.fusion"],
    ],
    ids=["window", "command", "engine", "child", "tests", "benchmark"],
)
def test_onnx_runtime_finds_its_telemetry_off_even_where_the_user_had_it_on(watched, words):
    assert watched(*words, ORT_DISABLE_TELEMETRY="0", STOP_AT_IMPORT="") == ["onnxruntime 1"]


def test_the_download_for_training_reports_nothing(watched):
    assert watched("-c", "import engine, huggingface_hub", STOP_AT_IMPORT="") == ["huggingface_hub 1"]


def test_an_export_leaves_only_our_own_files(watched, tmp_path):
    assert watched(ROOT / "main.py", "export", "a.jpg", "-o", "out", "--device", "cpu") == ["onnxruntime 1"]
    assert (tmp_path / "out" / "a.jpg").exists()
    left = [path.relative_to(tmp_path) for path in (tmp_path / "home").rglob("*") if path.is_file()]
    assert left and all("flowlight" in path.parts for path in left)
    assert not any((tmp_path / "temporary").iterdir())
