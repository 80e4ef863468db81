"""Tells one file's content from another's, from a few small reads."""

from pathlib import Path

from engine.files.identity.picture import fingerprint
from engine.saved.disk import open_file


def fingerprint_of(photo: Path) -> str:
    with open_file(photo) as file:
        return fingerprint(file)
