"""Kernels' machine code, kept in the user's cache folder."""

import hashlib
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import llvmlite.binding as llvm
from platformdirs import user_cache_path

from engine.core.errors import KernelError

_ENGINE = Path(__file__).parents[3]
_SOURCES = [f"{layer}/**/*.py" for layer in ("core", "models", "render", "backends")]  # all it can import
_SEAL = hashlib.sha256().digest_size


def machine_code(definition: str, options: tuple[object, ...]) -> bytes:
    name = hashlib.sha256(repr((_circumstances(), definition, options)).encode()).hexdigest()[:32]
    path = user_cache_path("flowlight", appauthor=False) / "kernels" / name
    with suppress(OSError):
        kept = path.read_bytes()
        if _sealed(kept[_SEAL:]) == kept:  # half-written code would crash the program
            return kept[_SEAL:]
    code = _compile(definition, options)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_sealed(code))
    return code


def _sealed(code: bytes) -> bytes:
    return hashlib.sha256(code).digest() + code


@cache
def _circumstances() -> tuple[str, ...]:
    """A home folder may be shared by machines with different processors."""
    sources = b"".join(path.read_bytes() for pattern in _SOURCES for path in sorted(_ENGINE.glob(pattern)))
    # On a Mac, LLVM may list no features, and only the name tells one processor from another.
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return hashlib.sha256(sources).hexdigest(), *processor


def _compile(definition: str, options: tuple[object, ...]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "kernel.o")
        done = subprocess.run(
            [
                sys.executable,
                "-P",
                "-m",
                "engine.backends.cpu.kernels.compiling",
            ],  # -P: no module from a photo folder
            input=pickle.dumps((definition, options, str(output))),
            env=os.environ | {"PYTHONPATH": os.pathsep.join([str(_ENGINE.parent), *filter(None, sys.path)])},
            capture_output=True,
            start_new_session=True,  # Ctrl+C is the main program's to handle
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # the same, on Windows
        )
        if done.returncode:
            raise KernelError(
                "a kernel did not compile: " + " ".join(done.stderr.decode(errors="replace").split())[-300:]
            )
        return output.read_bytes()
