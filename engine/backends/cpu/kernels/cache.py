"""Compiled kernels, kept in the user's cache folder for as long as nothing that made them changes."""

import hashlib
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import llvmlite
import llvmlite.binding as llvm
from platformdirs import user_cache_path

from engine.core.errors import KernelError

_ENGINE = Path(__file__).parents[3]
_CHECKSUM_SIZE = hashlib.sha256().digest_size


class Compiled(NamedTuple):
    code: bytes
    allocations: list[int]  # the size of each block of memory that it asks for
    modules: list[str]  # the files that the compiler imported


def compiled(definition: str, options: tuple[object, ...]) -> Compiled:
    name = hashlib.sha256(repr((_platform(), definition, options)).encode()).hexdigest()[:32]
    path = user_cache_path("flowlight", appauthor=False) / "kernels" / name
    with suppress(OSError):
        kept = path.read_bytes()
        if _with_checksum(kept[_CHECKSUM_SIZE:]) == kept:  # half-written code would crash the program
            result, versions = pickle.loads(kept[_CHECKSUM_SIZE:])
            if versions == list(map(_version_of, result.modules)):
                return result
    result = _compile(definition, options)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_with_checksum(pickle.dumps((result, list(map(_version_of, result.modules))))))
    return result


def _with_checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).digest() + content


def _version_of(file: str) -> object:
    """A library's files are too large to read at each start, and change only when it is installed."""
    if file.startswith(f"{_ENGINE}{os.sep}"):
        return hashlib.sha256(Path(file).read_bytes()).digest()
    status = os.stat(file)  # noqa: PTH116 (a Path would take longer than the call)
    return status.st_size, status.st_mtime_ns


def _platform() -> tuple[object, ...]:
    """A home folder may be shared by several installations, and by machines with different processors."""
    halide = find_spec("halide")
    installation = __file__, _version_of(__file__), sys.version, llvmlite.__version__
    settings = sorted((name, os.environ[name]) for name in os.environ if name.startswith("HL_"))  # Halide's
    # On a Mac, LLVM may list no features, and only the name tells one processor from another.
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return installation, halide and halide.origin, settings, processor


def _compile(definition: str, options: tuple[object, ...]) -> Compiled:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "kernel")
        done = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.compiling"],  # -P: no module from a photo folder
            input=pickle.dumps((definition, options, output)),
            env=os.environ | {"PYTHONPATH": os.pathsep.join([str(_ENGINE.parent), *filter(None, sys.path)])},
            capture_output=True,
            start_new_session=True,  # Ctrl+C is the main program's to handle
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # the same, on Windows
        )
        if done.returncode:
            said = " ".join(done.stderr.decode(errors="replace").split())
            raise KernelError(f"a kernel did not compile: {said[-300:]}")
        return Compiled(output.read_bytes(), *pickle.loads(output.with_suffix(".needs").read_bytes()))
