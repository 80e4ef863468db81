"""Where the styles lie."""

from pathlib import Path

from assets import WEIGHTS


def style_path(name: str) -> Path:
    return WEIGHTS / f"{name}.safetensors"
