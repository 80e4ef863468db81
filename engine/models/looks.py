"""Each version of the automatic edit, as its weight files and a few numbers. Saved edits name theirs."""

import json
from typing import NamedTuple

from assets import WEIGHTS


class LookFiles(NamedTuple):
    networks: dict[str, str]
    styles: dict[str, str]
    unseen_noise: list[float]  # of 255: weaker noise is left in a small photo, and in a large one
    noise_knee: float  # how quickly stronger noise than that is removed whole
    hides_lamps: bool  # from IllumFlow
    raw_white: float  # in working colour: the meter sees a RAW darkened until most of it is under this
    low_key_stops: float  # from t = 0 to 1, for a well-lit subject on black
    last_shift: float  # the most from t = 1 to 2, where the small copy may have no shadows left to measure
    raw_sharpen: float  # the Sharpen that auto gives a RAW


_LISTED = json.loads(WEIGHTS.with_name("looks.json").read_bytes())
LOOKS = {int(version): LookFiles(**files) for version, files in _LISTED.items()}


def current_look() -> int:
    return max(LOOKS)
