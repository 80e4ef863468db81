"""Tells one photo from another, whatever their names, from a few small reads."""

import hashlib
import os
from pathlib import Path
from typing import BinaryIO

from engine.saved.disk import open_file

# Stored edits are found by this value, so the recipe can never change.
_HEAD, _SAMPLE, _SAMPLES = 65536, 4096, 8
_JPEG_METADATA = {*range(0xE0, 0xF0), 0xFE}


def fingerprint_of(photo: Path) -> str:
    with open_file(photo) as file:
        start = _after_metadata(file)
        length = max(0, file.seek(0, os.SEEK_END) - start)
        digest = hashlib.sha256(str(length).encode())
        file.seek(start)
        digest.update(file.read(_HEAD))
        for sample in range(1, _SAMPLES + 1):
            file.seek(start + max(0, length * sample // _SAMPLES - _SAMPLE))
            digest.update(file.read(_SAMPLE))
    return digest.hexdigest()[:32]


def _after_metadata(file: BinaryIO) -> int:
    """Where a JPEG's picture begins: other programs write ratings and keywords into what comes before."""
    if file.read(2) != b"\xff\xd8":
        return 0
    start = 2
    while len(header := file.read(4)) == 4 and header[0] == 0xFF and header[1] in _JPEG_METADATA:
        start = file.seek(start + 2 + int.from_bytes(header[2:]))
    return start
