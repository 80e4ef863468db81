"""Installed outside the checkout, the application finds its weights and exports a RAW."""

import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from tests.support.dng import write_dng
from tests.support.shared import ROOT


def run(*words, **options):
    return subprocess.run([*map(str, words)], check=True, capture_output=True, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of what git would commit, so that an ignore rule that hides a needed file is caught."""
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Test", cwd=folder
    )
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_exports_a_raw(source, tmp_path):
    site, raw = tmp_path / "site", tmp_path / "a.dng"
    write_dng(raw)
    package = source(tmp_path / "source")
    run(
        sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, package
    )
    # -S leaves out the link to the checkout, and PYTHONPATH brings back the dependencies alone.
    paths = [site, *(path for path in sys.path if path.endswith("site-packages"))]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    run(
        sys.executable,
        "-S",
        site / "bin" / "flowlight",
        "export",
        raw,
        "-o",
        "out",
        cwd=tmp_path,
        env=environment,
    )
    assert Image.open(tmp_path / "out" / "a.jpg").size == (96, 72)
