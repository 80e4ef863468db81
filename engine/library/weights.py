"""The weights on the disk: the shipped networks', and those of each style."""

import hashlib
from pathlib import Path

from assets import WEIGHTS
from engine.backends.networks import WeightSource
from engine.library.styles import cached_weights, style_path
from engine.models.looks import LOOKS, current_look


def shipped_path(name: str) -> Path:
    return WEIGHTS / f"{name}.safetensors"


def fingerprint(style: str) -> str:
    """Changes whenever any weight that a photo in this style depends on does."""
    paths = [*map(shipped_path, LOOKS[current_look()].networks.values()), style_path(style)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


ON_DISK = WeightSource(
    lambda name: cached_weights(shipped_path(name)), lambda name: cached_weights(style_path(name))
)
