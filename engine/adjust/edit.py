"""Every setting of one photo, as one immutable value. Its fields are the list of adjustments."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, NamedTuple

from engine.adjust.adjustment import Adjustment
from engine.adjust.names import Lut
from engine.models.meter.reading import Reading

Crop = tuple[float, float, float, float]  # left, top, right, bottom
ADJUSTMENTS: dict[str, Adjustment] = {}


class Pin(NamedTuple):
    """What auto chose for an edited photo. `None` is not known, and is chosen afresh."""

    look: int  # the version of the weights
    reading: Reading | None = None  # the meter's, which steers the look even where sliders are set by hand
    style: str = ""  # for which that holds
    denoise: float | None = None
    denoised_at: tuple[float | None, float] = (None, 0.0)  # the `lighting` for which that holds


def _adjustment(name: str) -> Any:
    """Lists the one in `settings/NAME.py`, and returns its default."""
    ADJUSTMENTS[name] = import_module(f"engine.adjust.settings.{name}").ADJUSTMENT
    return ADJUSTMENTS[name].default


@dataclass(frozen=True, kw_only=True)
class Edit:
    """In the panel's order."""

    t: float | None = _adjustment("t")
    style: str = _adjustment("style")
    amount: float = _adjustment("amount")
    denoise: float | None = _adjustment("denoise")
    lut: Lut | None = _adjustment("lut")
    lut_strength: float = _adjustment("lut_strength")
    fusion: float = _adjustment("fusion")
    highlights: float | None = _adjustment("highlights")
    shadows: float | None = _adjustment("shadows")
    dehaze: float | None = _adjustment("dehaze")
    contrast: float = _adjustment("contrast")
    lights: float = _adjustment("lights")
    darks: float = _adjustment("darks")
    warmth: float | None = _adjustment("warmth")
    tint: float | None = _adjustment("tint")
    saturation: float = _adjustment("saturation")
    crop: Crop = _adjustment("crop")
    straighten: float = _adjustment("straighten")
    perspective: float = _adjustment("perspective")
    quarter_turns: int = _adjustment("quarter_turns")
    rating: int | None = _adjustment("rating")

    pin: Pin | None = None

    def __post_init__(self) -> None:
        for name, value in self.changed().items():
            if not ADJUSTMENTS[name].allows(value):
                shown = f"{value:g}" if isinstance(value, float) else repr(value)
                raise ValueError(f"{name} must be {ADJUSTMENTS[name].values}, not {shown}")

    def changed(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        settings = vars(self)
        return {name: settings[name] for name, one in ADJUSTMENTS.items() if settings[name] != one.default}

    @property
    def pinned_reading(self) -> Reading | None:
        return self.pin.reading if self.pin and self.pin.style == self.style else None

    @property
    def lighting(self) -> tuple[float | None, float]:
        """What brings out noise: t, and how far the shade is lifted."""
        return self.t, max(self.fusion, self.shadows or 0.0)

    def looks_like(self, other: "Edit") -> bool:
        return replace(self, rating=other.rating, pin=other.pin) == other


NEUTRAL = Edit(t=0.0, amount=0.0, denoise=0.0)
WHOLE = Edit.crop
REJECTED = -1
STYLES = ("natural", "underwater")  # those that are shipped; an edit may name any other
RANGES = {name: one.limits for name, one in ADJUSTMENTS.items() if one.limits and one.is_slider}
GEOMETRY_FIELDS = tuple(name for name, one in ADJUSTMENTS.items() if one.group == "Frame")
