"""Every setting of one photo, as one immutable value."""

import re
from dataclasses import dataclass, field
from pathlib import Path

T_RANGE = (-2.0, 2.0)
AMOUNT_RANGE = (0.0, 1.5)
DENOISE_RANGE = (0.0, 1.0)
STYLES = ("natural", "underwater")  # those that are shipped; an edit may name any other
RANGES = {
    "t": T_RANGE,
    "amount": AMOUNT_RANGE,
    "denoise": DENOISE_RANGE,
    "fusion": (0.0, 1.0),
    "warmth": (-1.0, 1.0),
    "tint": (-1.0, 1.0),
    "highlights": (-1.0, 1.0),
    "shadows": (-1.0, 1.0),
    "contrast": (-1.0, 1.0),
    "saturation": (-1.0, 1.0),
    "straighten": (-45.0, 45.0),
    "perspective": (-1.0, 1.0),
    "lut_strength": (0.0, 1.0),
}
AUTO_FIELDS = ("t", "denoise")
GEOMETRY_FIELDS = ("crop", "straighten", "perspective", "quarter_turns")
REJECTED = -1

Crop = tuple[float, float, float, float]
WHOLE: Crop = (0.0, 0.0, 1.0, 1.0)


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


@dataclass(frozen=True)
class Edit:
    """`None` stands for `auto`."""

    t: float | None = None
    amount: float = 1.0
    denoise: float | None = None
    style: str = "natural"
    fusion: float = 0.0  # how much of the photo's own bracket, fused
    warmth: float = 0.0  # blue to amber
    tint: float = 0.0  # green to magenta
    highlights: float = 0.0
    shadows: float = 0.0
    contrast: float = 0.0
    saturation: float = 0.0
    crop: Crop = WHOLE  # left, top, right, bottom, as shares of the turned and straightened picture
    straighten: float = 0.0  # degrees, clockwise
    perspective: float = 0.0  # above 0 widens the top, for a camera that was tilted up
    quarter_turns: int = 0  # clockwise
    rating: int | None = None  # 0 to 5 stars or REJECTED; None is what the file says
    lut: Lut | None = None
    lut_strength: float = 1.0

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            value = getattr(self, name)
            if not (value is None and name in AUTO_FIELDS) and not low <= value <= high:
                raise ValueError(f"{name} must be between {low:g} and {high:g}, not {value:g}")
        if not is_name(self.style):
            raise ValueError(f"style must be a name, with no folder in it, not {self.style!r}")
        if not isinstance(self.lut, Lut | None):
            raise ValueError(f"lut must be a Lut, not {self.lut!r}")
        left, top, right, bottom = self.crop
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise ValueError(f"crop must be left, top, right and bottom within 0 to 1, not {self.crop}")
        if type(self.quarter_turns) is not int or self.quarter_turns not in range(4):
            raise ValueError(f"quarter_turns must be 0, 1, 2 or 3, not {self.quarter_turns}")
        if self.rating is not None and (type(self.rating) is not int or not REJECTED <= self.rating <= 5):
            raise ValueError(f"rating must be a whole number from {REJECTED} to 5, not {self.rating}")


NEUTRAL = Edit(t=0.0, amount=0.0, denoise=0.0)
