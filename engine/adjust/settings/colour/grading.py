from colorsys import hsv_to_rgb
from typing import NamedTuple

import numpy as np

from engine.adjust.adjustment import Adjustment, mix_numbers
from engine.adjust.parts import parse_parts
from engine.adjust.shades import Shades
from engine.core.guided import smoothstep
from engine.core.oklab import to_oklab
from engine.core.spaces import linear_to_srgb, srgb_to_linear

_GREYS = np.linspace(0, 1, 513)
_CHROMA, _LIGHTNESS = 0.1, 0.1  # in Oklab, at 1


class Wheel(NamedTuple):
    hue: float = 0.0  # 0 to 360, as on a colour picker: 0 is red, 120 green and 240 blue
    saturation: float = 0.0  # 0 to 1
    lightness: float = 0.0  # -1 to 1

    @classmethod
    def at(cls, place: complex, lightness: float) -> "Wheel":
        return cls(float(np.angle(place, deg=True) % 360), min(abs(place), 1.0), lightness)

    @property
    def place(self) -> complex:
        """On a wheel whose radius is 1."""
        return complex(self.saturation * np.exp(1j * np.radians(self.hue)))


class Grading(NamedTuple):
    shadows: Wheel = Wheel()
    midtones: Wheel = Wheel()
    highlights: Wheel = Wheel()
    overall: Wheel = Wheel()
    balance: float = 0.0  # -1 to 1. Above 0, more of the picture counts as highlights
    blending: float = 0.5  # 0 to 1: how far the three ranges overlap


def _grade(tones: np.ndarray, grading: Grading) -> np.ndarray:
    """The greys are tinted in Oklab, and each channel then follows the curve that this gives it."""
    tone, blending = _GREYS ** (2**-grading.balance), grading.blending
    shadows, highlights = (
        smoothstep(end, 0.45 + 0.35 * blending, 0.2 - 0.2 * blending) for end in (tone, 1 - tone)
    )
    midtones = smoothstep(abs(tone - 0.5), 0.3 + 0.2 * blending, 0)
    shares = np.stack([shadows, midtones, highlights, np.ones_like(tone)], 1)
    lightness, a, b = (shares @ [_move(wheel) for wheel in grading[:4]]).T
    lightness = (np.cbrt(srgb_to_linear(_GREYS)) + lightness).clip(0, 1)
    room = 1 - (2 * lightness - 1) ** 4  # black and white take no tint
    greys = Shades(linear_to_srgb(lightness**3)[:, None].repeat(3, 1))
    curves = np.maximum.accumulate(linear_to_srgb(greys.at(lightness, room * a, room * b)), 1)
    return np.stack([np.interp(tones[:, at], _GREYS, curve) for at, curve in enumerate(curves)], 1)


def _move(wheel: Wheel) -> list[float]:
    """In Oklab."""
    tint = to_oklab(srgb_to_linear(np.array(hsv_to_rgb(wheel.hue / 360, 0.5, 0.7))))[1:]
    return [_LIGHTNESS * wheel.lightness, *(_CHROMA * wheel.saturation * tint / np.hypot(*tint))]


def _mix(start: Grading, end: Grading, share: float) -> Grading:
    """Straight across each wheel, and not round it."""
    wheels = (
        Wheel.at(
            old.place + share * (new.place - old.place), mix_numbers(old.lightness, new.lightness, share)
        )
        for old, new in zip(start[:4], end[:4], strict=True)
    )
    balance, blending = (mix_numbers(*pair, share) for pair in zip(start[4:], end[4:], strict=True))
    return Grading._make([*wheels, balance, max(blending, 0.0)])


def _is_valid(grading: object) -> bool:
    return (
        isinstance(grading, Grading)
        and all(0 <= hue <= 360 and 0 <= share <= 1 and -1 <= light <= 1 for hue, share, light in grading[:4])
        and -1 <= grading.balance <= 1
        and 0 <= grading.blending <= 1
    )


def _parse_part(name: str, text: str) -> Wheel | float:
    if name in ("balance", "blending"):
        return float(text)
    if text.count(":") not in (1, 2):
        raise ValueError(text)
    return Wheel(*map(float, text.split(":")))


ADJUSTMENT = Adjustment(
    label="Grading",
    help="Tints the shadows, midtones and highlights, each with a colour of its own.",
    group="Colour",
    section="Grading",
    is_grade=True,
    default=Grading(),
    limits=None,
    is_valid=_is_valid,
    rule="NAME=VALUE,… with HUE:SATURATION:LIGHTNESS (0 to 360, 0 to 1, and -1 to 1 or left out) for "
    "shadows, midtones, highlights or overall, -1 to 1 for balance, and 0 to 1 for blending",
    parse=lambda text: parse_parts(Grading(), text, _parse_part),
    between=_mix,
    tones=_grade,
)
