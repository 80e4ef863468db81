"""What each file in `settings` declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from engine.adjust.shades import Move, Shades
from engine.core.arrays import Array

Group = Literal["Exposure", "Look", "Tone", "Colour", "Detail", "Effects", "Frame", "Rating"]


def mix_numbers(start: float, end: float, share: float, limits: tuple[float, float] = (-1.0, 1.0)) -> float:
    return min(max(start + share * (end - start), limits[0]), limits[1])


@dataclass(frozen=True, kw_only=True)
class Adjustment:
    label: str
    help: str
    group: Group
    section: str = ""  # of the panel, if that is not its group's
    copied_as: str = ""  # its box in "Copy chosen settings", if it shares one
    is_grade: bool = False  # laid over the light, so that matching and the grey picker look past it
    default: Any = 0.0  # for a slider, `None` is auto
    limits: tuple[float, float] | None = (-1.0, 1.0)  # `None` for a setting that is no number
    is_whole: bool = False
    is_valid: Callable[[Any], bool] = lambda _: True  # of a setting that is no number,
    rule: str = ""  # and the same in words: it "must be …"
    parse: Callable[[str], Any] = float  # an option's text
    between: Callable[[Any, Any, float], Any] | None = None  # for `mix`, if it is made of several numbers

    # Its slider.
    shown_as: int = 100  # what a value of 1 reads as
    decimals: int = 0
    unit: str = ""
    track: tuple[str, ...] = ()  # colours, from left to right
    caption: str = ""  # if the label is too long to stand beside it

    # What it adds to the plan, away from its default. Those that steer a network are read by name.
    cone_gains: tuple[float, float, float] | None = None  # to white balance: log gains, at a strength of 1
    light: Callable[[Array], Array] | None = None  # to the map of t, at 1: from the surroundings' brightness
    correction: Callable[[Array, Array], Array] | None = None  # to the table, before the look: on any values
    colours: Callable[[np.ndarray, Any], np.ndarray] | None = None  # to the table: on sRGB, (N, 3)
    shades: Callable[[Shades, Any], Move] | None = None  # to the table, after those: in Oklab
    tones: Callable[[np.ndarray, Any], np.ndarray] | None = None  # to each channel's fine curve: (N, 3)
    order: int = 0  # in the table, lower goes first, and equals go as they are listed

    @property
    def is_slider(self) -> bool:
        return self.limits is not None and not self.is_whole

    @property
    def has_auto(self) -> bool:
        return self.is_slider and self.default is None

    @property
    def steps(self) -> int:
        """Of its slider, for a value of 1."""
        return self.shown_as * 10**self.decimals

    @property
    def values(self) -> str:
        if self.limits is None:
            return self.rule
        low, high = self.limits
        return f"a whole number from {low} to {high}" if self.is_whole else f"between {low:g} and {high:g}"

    @property
    def default_text(self) -> str:
        if self.default is None:
            return "auto" if self.has_auto else "none"
        if isinstance(self.default, bool):
            return "yes" if self.default else "no"
        if hasattr(self.default, "_fields"):
            return "none"
        return ",".join(
            f"{part:g}" if isinstance(part, float) else str(part) for part in np.ravel(self.default).tolist()
        )

    @property
    def off(self) -> Any:
        """The value at which it does nothing."""
        return 0.0 if self.has_auto else self.default

    def mix(self, start: Any, end: Any, share: float) -> Any:
        """A share of the way, which may be over 1. What has nothing between, such as auto, goes all of it."""
        if share and share != 1 and start != end:
            if self.between:
                return self.between(start, end, share)
            if self.limits and self.is_slider and None not in (start, end):
                return mix_numbers(start, end, share, self.limits)
        return end if share else start

    def allows(self, value: Any) -> bool:
        if value is None and self.default is None:
            return True
        if self.limits is None:
            return self.is_valid(value)
        return self.limits[0] <= value <= self.limits[1] and (type(value) is int or not self.is_whole)
