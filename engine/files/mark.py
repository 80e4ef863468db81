"""The mark in an export's XMP, which tells it from an original and names its source without a path."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.core.disk import open_file
from engine.files.identity.picture import fingerprint_of, picture_id
from engine.files.metadata.tags import Tags

_SOURCE = "Xmp.flowlight.Source"
_LOOK = "Xmp.flowlight.Look"
_FUSED = "Xmp.flowlight.Fused"
# A JPEG's fingerprint has no tags in it already. A TIFF's largest picture need not be the one that is
# exported, and other RAWs do not all say where their sensor data lies.
_KNOWN_BY_PICTURE = {".avif", ".dng", ".heic", ".heif", ".hif", ".png", ".webp"}


@dataclass(frozen=True)
class Mark:
    source: str  # see `source_id`
    has_look: bool  # it was enhanced, and must not be again
    fused: bool = False  # it has a frame's time and exposure, and must not be taken for one

    def as_xmp(self) -> dict[str, str]:
        return {_SOURCE: self.source, _LOOK: str(self.has_look)} | ({_FUSED: "True"} if self.fused else {})


def mark_of(tags: Tags) -> Mark | None:
    source = tags.xmp_text(_SOURCE)
    return Mark(source, tags.xmp_text(_LOOK) == "True", tags.xmp_text(_FUSED) == "True") if source else None


def is_known_by_picture(path: Path) -> bool:
    return path.suffix.lower() in _KNOWN_BY_PICTURE


def source_id(path: Path) -> str:
    """Of the name and the picture: it outlives a move, and two copies with two names are two photos."""
    with open_file(path) as file:
        if is_known_by_picture(path) and (picture := picture_id(file)):
            return hashlib.sha256(os.fsencode(path.name) + picture.encode()).hexdigest()[:32]
    return whole_file_id(path)


def whole_file_id(path: Path) -> str:
    """Of the name and the content. Exports by 0.3 are marked with it, whatever their source's kind."""
    digest = hashlib.sha256(os.fsencode(path.name) + fingerprint_of(path).encode())
    if path.suffix.lower() in (".tif", ".tiff"):  # uncompressed, two versions can differ only between samples
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()[:32]


def joint_id(ids: Sequence[str]) -> str:
    """Of a bracket's frames, in any order."""
    return ids[0] if len(ids) == 1 else hashlib.sha256("".join(sorted(ids)).encode()).hexdigest()[:32]
