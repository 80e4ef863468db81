"""Where saved edits, and the LUTs that they name, lie."""

from pathlib import Path

from platformdirs import user_data_path

SUFFIX = ".flowlight"


def sidecar_of(photo: Path) -> Path:
    return photo.with_name(photo.name + SUFFIX)


def edits_folder() -> Path:
    return user_data_path("flowlight", appauthor=False) / "edits"


def luts_folder() -> Path:
    return edits_folder().with_name("luts")


def lut_copy_of(digest: str) -> Path:
    return luts_folder() / f"{digest}.cube"
