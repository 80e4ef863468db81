"""What the meter says of a photo."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.core.arrays import Array, namespace
from engine.models.small_copies import luma

_DOUBTS = {
    "brightness": 0.065,
    "warmth": 0.05,
    "tint": 0.04,
    "shadows": 0.18,
    "highlights": 0.15,
    "dehaze": 0.12,
}
_CLIPPING_SHOWS = 0.45  # so overexposure is doubted less, by this share


class Needs(NamedTuple):
    """What its network gives. Light may be asked for as a place on the path, or by how much is missing."""

    t: Array
    brightness: Array  # see `brightness_of`
    darkness: Array
    warmth: Array
    tint: Array
    shadows: Array
    highlights: Array
    dehaze: Array

    def limited(self) -> "Needs":
        """It only ever opens shade, and clears haze."""
        lowest, highest = Needs(-1, -1, 0, -1, -1, 0, -1, 0), Needs(1, 3, 1, 1, 1, 1, 1, 1)
        return Needs(*(need.clip(*ends) for need, *ends in zip(self, lowest, highest, strict=True)))

    def restrained(self) -> "Needs":
        """A faint need is as likely to be its own error, and fades out. A plain one is kept whole."""
        doubts = _DOUBTS | {
            "brightness": _DOUBTS["brightness"] * (1 - _CLIPPING_SHOWS * (self.brightness < 0))
        }
        faint = {name: (getattr(self, name), doubt) for name, doubt in doubts.items()}
        return self._replace(
            **{name: need**3 / (need**2 + doubt**2) for name, (need, doubt) in faint.items()}
        ).limited()


class Reading(NamedTuple):
    """The value of each slider that it sets."""

    t: float = 0.0
    warmth: float = 0.0
    tint: float = 0.0
    shadows: float = 0.0
    highlights: float = 0.0
    dehaze: float = 0.0
    darkness: float = 0.0  # no slider: 1 for a badly underexposed photo, and 0 for a night scene

    def less(self, ignored: Sequence[float]) -> "Reading":
        """Without a share of each slider, to values that they can show. A badly dark photo is always lit."""
        shares = ignored[0] * (1 - self.darkness), *ignored[1:]
        kept = (round(value * (1 - share), 2) + 0.0 for value, share in zip(self, shares, strict=False))
        return Reading._make([*kept, self.darkness])

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in METERED}


METERED = Reading._fields[:-1]
CORRECTIONS = METERED[1:]  # those that the amount scales


def brightness_of(picture: Array) -> Array:
    """(B, 1, 1, 1). A stop is about 0.3, and a small lamp counts for next to nothing."""
    return namespace(picture).log(luma(picture).clip(0, 1) + 0.02).mean(axis=(2, 3), keepdims=True)
