"""A Lightroom preset's values, and which of them nothing has used."""

import math
import re

from engine.library.presets.preset import PresetError, tidied
from engine.library.presets.xmp import Properties, Value

# What describes the file, or only fine-tunes a part that is named when it is in use.
_NO_SETTING = re.compile(
    r"Supports|Requires|Has|Already|Enable|Toggle|Override|Compatible|Version|ProcessVersion|PresetType|Cluster"
    r"|UUID|(Short|Sort|RawFile)?Name|Group|Description|Copyright|ContactInfo|CameraModel|Amount$|ShowIn"
    r"|ToneCurveName|.*Digest$|Table_|GrainSeed|AutoWhiteVersion|AsShot|SDR|HDRMax|CurveRefine"
    r"|Defringe.*Hue|(Luminance|Color)NoiseReduction.|LensProfile(?!Enable)|Upright|VignetteMidpoint|AutoTone"
    r"|Crop(Constrain|Unit|Width|Height)|PostCropVignette(Style|Highlight)"
)
_NOTHING = ("", "false", "none", "embedded", "adobe standard", "adobe color", "default color")
_USUAL = {
    **dict.fromkeys(("GrainFrequency", "GrainRoughness"), 50),
    **dict.fromkeys(("PostCropVignetteMidpoint", "PostCropVignetteFeather"), 50),
    **{
        "SharpenDetail": 25,
        "ColorNoiseReduction": 25,
        "PerspectiveScale": 100,
        "CropRight": 1,
        "CropBottom": 1,
    },
}
_PARTS = {
    r".*Corrections$|Mask": "masks",
    r"Retouch|RedEye": "healing",
    r"LuminanceSmoothing|ColorNoise": "noise reduction",
    r"Lens(Profile|Manual)|AutoLateral|Defringe|Chromatic|Vignette": "lens corrections",
    r"Perspective|Crop": "crop and perspective",
    r"PostCropVignette": "the vignette's shape",
    r"Grain": "the grain's roughness",
    r"Sharpen": "sharpening's Detail",
    r"RGBTable|LookTable": "the profile's colour table",
    r"CameraProfile": "the camera profile",
}
_LONGEST_PART, _MOST_PARTS = 60, 20


class Values:
    """Each is taken once, so those that remain were not carried over."""

    def __init__(self, properties: Properties) -> None:
        self._left = dict(properties)
        self._lost: list[str] = []

    def has(self, *names: str) -> bool:
        return any(name in self._left for name in names)

    def take(self, name: str) -> Value:
        return self._left.pop(name, "")

    def text(self, name: str) -> str:
        return value if isinstance(value := self.take(name), str) else ""

    def number(self, name: str, usual: float = 0.0) -> float:
        if (value := self.take(name)) == "":
            return usual
        if (number := _as_number(value)) is None:
            raise PresetError(f"is damaged: its {name} is not a number")
        return number

    def share(self, name: str, usual: float = 0.0, lowest: float = -1.0) -> float:
        """Of a slider that ends at 100."""
        return min(max(self.number(name, usual) / 100, lowest), 1.0)

    def lose(self, part: str) -> None:
        self._lost.append(part)

    def left_out(self) -> tuple[str, ...]:
        unused = [_part_of(name) for name, value in self._left.items() if _does_something(name, value)]
        parts = dict.fromkeys(
            tidied(part[:_LONGEST_PART]) for part in (*self._lost, *unused[: 10 * _MOST_PARTS])
        )
        return tuple(parts)[:_MOST_PARTS]


def _as_number(value: Value) -> float | None:
    try:
        number = float(value.replace(",", ".")) if isinstance(value, str) else math.nan
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _does_something(name: str, value: Value) -> bool:
    if not value or _NO_SETTING.match(name) or _as_number(value) in (0, _USUAL.get(name, 0)):
        return False
    if isinstance(value, dict):
        return value.get("Active") != "false"
    if isinstance(value, list):  # Lightroom writes an unused list as a row of -1
        return not all(item.startswith("-1.0") for item in value)
    return value.casefold() not in _NOTHING


def _part_of(name: str) -> str:
    known = (part for pattern, part in _PARTS.items() if re.match(pattern, name))
    return next(known, re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name))
