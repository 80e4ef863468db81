"""How an edit names the files that it does not hold."""

import re
from dataclasses import dataclass, field
from pathlib import Path


def is_name(text: object) -> bool:
    """Edits arrive in other people's sidecars, so a name in one must not lead out of its folder."""
    return isinstance(text, str) and re.fullmatch(r"[^/\\\x00-\x1f]{1,255}", text) is not None


@dataclass(frozen=True)
class Lut:
    """A user's LUT, known by its numbers, so that equal edits give equal pictures wherever its file goes."""

    name: str  # of the file that it came from
    digest: str
    file: Path = field(compare=False, repr=False)  # where this computer should have it; never saved

    def __post_init__(self) -> None:
        if not is_name(self.name) or not re.fullmatch(r"[0-9a-f]{32}", self.digest):
            raise ValueError(f"a LUT needs a name and a digest, not {self.name!r} and {self.digest!r}")
