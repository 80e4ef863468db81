"""The weights on the disk: the shipped networks', and those of each style."""

import hashlib
from pathlib import Path

from assets import WEIGHTS
from engine.backends.networks import WeightSource
from engine.library.styles import cached_weights, style_path


def shipped_path(name: str) -> Path:
    return WEIGHTS / f"{name}.safetensors"


def fingerprint(style: str) -> str:
    """Changes when a style of the user's does. The shipped ones never change within a look."""
    path = style_path(style)
    return "" if path.parent == WEIGHTS else hashlib.sha256(path.read_bytes()).hexdigest()[:16]


ON_DISK = WeightSource(
    lambda name: cached_weights(shipped_path(name)), lambda name: cached_weights(style_path(name))
)
