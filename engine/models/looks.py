"""Each version of the automatic edit, as the names of its weight files. Saved edits name theirs."""

import json
from typing import NamedTuple

from assets import WEIGHTS


class LookFiles(NamedTuple):
    networks: dict[str, str]
    styles: dict[str, str]
    unseen_noise: float  # of 255: weaker noise is left in a small photo


_LISTED = json.loads(WEIGHTS.with_name("looks.json").read_bytes())
LOOKS = {int(version): LookFiles(**files) for version, files in _LISTED.items()}


def current_look() -> int:
    return max(LOOKS)
