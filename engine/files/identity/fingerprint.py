"""Tells one file's content from another's, from a few small reads."""

from pathlib import Path

from engine.core.disk import open_file
from engine.files.identity.picture import fingerprint


def fingerprint_of(photo: Path) -> str:
    with open_file(photo) as file:
        return fingerprint(file)
