"""The weights on the disk: the shipped networks', and those of each style."""

import hashlib
from functools import lru_cache
from pathlib import Path

from safetensors.numpy import load

from assets import WEIGHTS
from engine.backends.networks import WeightSource
from engine.library.styles import read_style, style_path
from engine.models.looks import LOOKS, current_look
from engine.models.network import Weights


def shipped_path(name: str) -> Path:
    return WEIGHTS / f"{name}.safetensors"


def fingerprint(style: str) -> str:
    """Changes whenever any weight that a photo in this style depends on does."""
    paths = [*map(shipped_path, LOOKS[current_look()].networks.values()), style_path(style)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


def _read(path: Path) -> Weights:
    return _read_as_of(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _read_as_of(path: Path, _changed: int) -> Weights:
    return load(path.read_bytes()) if path.parent == WEIGHTS else read_style(path)


ON_DISK = WeightSource(lambda name: _read(shipped_path(name)), lambda name: _read(style_path(name)))
