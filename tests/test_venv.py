"""`make` finds a Python that Flowlight runs on, whatever `python3` is."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.shared import ROOT

OURS = f"python3.{sys.version_info.minor}"


@pytest.fixture
def machine(tmp_path):
    """A checkout, on a machine that has no Python yet."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "bin").mkdir()
    for tool in ("make", "rm", "sed", "seq", "sh"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    return tmp_path


def install_python(path, minor):
    """It gives that version to `-c`, and can do nothing else."""
    path.parent.mkdir(parents=True, exist_ok=True)
    code = f"import sys, sysconfig; sys.version_info = 3, {minor}"
    path.write_text(f'#!/bin/sh\n[ "$1" = -c ] && exec {sys.executable} -c "{code}$2"\n')
    path.chmod(0o755)


def make_venv(machine):
    environment = {"PATH": str(machine / "bin"), "HOME": str(machine)}
    words = ["make", ".venv/pyvenv.cfg"]
    return subprocess.run(words, cwd=machine, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("minor", "other"), [(14, f"bin/{OURS}"), (10, f".pyenv/versions/{OURS[6:]}.1/bin/python")]
)
def test_another_python_stands_in_and_replaces_a_venv_of_the_wrong_one(machine, minor, other):
    for path in ("bin/python3", ".venv/bin/python"):
        install_python(machine / path, minor)
    (machine / other).parent.mkdir(parents=True, exist_ok=True)
    (machine / other).symlink_to(Path(sys.executable).resolve())
    assert make_venv(machine).returncode == 0
    assert OURS in subprocess.check_output([machine / ".venv/bin/pip", "--version"], text=True)

    (kept := machine / ".venv/kept").touch()
    assert make_venv(machine).returncode == 0 and kept.exists()


def test_it_says_what_to_install_if_no_python_can_be_had(machine):
    install_python(machine / "bin/python3", 14)
    done = make_venv(machine)
    assert done.returncode and "Install Python 3.13" in done.stderr
    assert not (machine / ".venv").exists()
