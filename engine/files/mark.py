"""The mark in an export's XMP, which tells it from an original and names its source without a path."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.files.identity.fingerprint import fingerprint_of
from engine.files.metadata.tags import Tags

_SOURCE = "Xmp.flowlight.Source"
_LOOK = "Xmp.flowlight.Look"
_FUSED = "Xmp.flowlight.Fused"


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


def source_id(path: Path) -> str:
    """Of the name and the content: it outlives a move, and two copies with two names are two photos."""
    digest = hashlib.sha256(os.fsencode(path.name) + fingerprint_of(path).encode())
    if path.suffix.lower() in (".tif", ".tiff"):  # uncompressed, two versions can differ only between samples
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()[:32]


def joint_id(ids: Sequence[str]) -> str:
    """Of a bracket's frames, in any order."""
    return ids[0] if len(ids) == 1 else hashlib.sha256("".join(sorted(ids)).encode()).hexdigest()[:32]
