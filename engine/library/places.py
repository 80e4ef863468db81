"""Where saved edits, and the LUTs that they name, lie."""

import os
from functools import cache
from pathlib import Path

from platformdirs import user_data_path

SUFFIX = ".flowlight"


def sidecar_of(photo: Path) -> Path:
    return photo.with_name(photo.name + SUFFIX)


def data_folder() -> Path:
    return _data_folder(os.environ.get("XDG_DATA_HOME"))


def edits_folder() -> Path:
    return data_folder() / "edits"


@cache  # every lookup asks, and the answer takes longer than reading a sidecar
def _data_folder(_setting: str | None) -> Path:
    return user_data_path("flowlight", appauthor=False)


def lut_copy_of(digest: str) -> Path:
    return data_folder() / f"luts/{digest}.cube"
