"""Every setting of one photo, as one immutable value. Its fields are the list of adjustments."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, NamedTuple

from engine.adjust.adjustment import Adjustment
from engine.adjust.bands import Bands
from engine.adjust.names import Lut
from engine.adjust.offsets import OFFSETS
from engine.adjust.settings.colour.calibration import Calibration
from engine.adjust.settings.colour.grading import Grading
from engine.adjust.settings.tone.curve import Curves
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


def _adjustment(module: str) -> Any:
    """Lists the one in that module of `settings`, and returns its default."""
    name = module.partition(".")[2]
    ADJUSTMENTS[name] = import_module(f"engine.adjust.settings.{module}").ADJUSTMENT
    return ADJUSTMENTS[name].default


@dataclass(frozen=True, kw_only=True)
class Edit:
    """In the panel's order."""

    t: float | None = _adjustment("exposure.t")
    style: str = _adjustment("look.style")
    amount: float = _adjustment("look.amount")
    denoise: float | None = _adjustment("look.denoise")
    lut: Lut | None = _adjustment("look.lut")
    lut_strength: float = _adjustment("look.lut_strength")
    fusion: float = _adjustment("tone.fusion")
    highlights: float | None = _adjustment("tone.highlights")
    shadows: float | None = _adjustment("tone.shadows")
    dehaze: float | None = _adjustment("tone.dehaze")
    contrast: float = _adjustment("tone.contrast")
    lights: float = _adjustment("tone.lights")
    darks: float = _adjustment("tone.darks")
    whites: float = _adjustment("tone.whites")
    blacks: float = _adjustment("tone.blacks")
    clarity: float = _adjustment("tone.clarity")
    curve: Curves = _adjustment("tone.curve")
    warmth: float | None = _adjustment("colour.warmth")
    tint: float | None = _adjustment("colour.tint")
    vibrance: float = _adjustment("colour.vibrance")
    saturation: float = _adjustment("colour.saturation")
    mono: float = _adjustment("colour.mono")
    mono_mix: Bands = _adjustment("colour.mono_mix")
    band_hue: Bands = _adjustment("colour.band_hue")
    band_saturation: Bands = _adjustment("colour.band_saturation")
    band_lightness: Bands = _adjustment("colour.band_lightness")
    grading: Grading = _adjustment("colour.grading")
    calibration: Calibration = _adjustment("colour.calibration")
    sharpen: float | None = _adjustment("detail.sharpen")
    sharpen_radius: float = _adjustment("detail.sharpen_radius")
    sharpen_mask: float = _adjustment("detail.sharpen_mask")
    vignette: float = _adjustment("effects.vignette")
    grain: float = _adjustment("effects.grain")
    grain_size: float = _adjustment("effects.grain_size")
    crop: Crop = _adjustment("frame.crop")
    straighten: float = _adjustment("frame.straighten")
    perspective: float = _adjustment("frame.perspective")
    horizontal: float = _adjustment("frame.horizontal")
    quarter_turns: int = _adjustment("frame.quarter_turns")
    flip: str = _adjustment("frame.flip")
    rating: int | None = _adjustment("rating.rating")

    # They have no sliders of their own.
    t_offset: float = _adjustment("exposure.t_offset")
    highlights_offset: float = _adjustment("tone.highlights_offset")
    shadows_offset: float = _adjustment("tone.shadows_offset")
    dehaze_offset: float = _adjustment("tone.dehaze_offset")
    warmth_offset: float = _adjustment("colour.warmth_offset")
    tint_offset: float = _adjustment("colour.tint_offset")
    sharpen_offset: float = _adjustment("detail.sharpen_offset")

    pin: Pin | None = None

    def __post_init__(self) -> None:
        for name, value in self.changed().items():
            if not ADJUSTMENTS[name].allows(value):
                shown = f"{value:g}" if isinstance(value, float) else repr(value)
                instead = "" if ADJUSTMENTS[name].between else f", not {shown}"  # its parts would fill lines
                raise ValueError(f"{name} must be {ADJUSTMENTS[name].values}{instead}")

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

    def without(self, names: Iterable[str]) -> "Edit":
        return replace(self, **{name: ADJUSTMENTS[name].off for name in names})

    def looks_like(self, other: "Edit") -> bool:
        return replace(self, rating=other.rating, pin=other.pin) == other


NEUTRAL = Edit(t=0.0, amount=0.0, denoise=0.0)
WHOLE = Edit.crop
REJECTED = -1
STYLES = ("natural", "underwater")  # those that are shipped; an edit may name any other
GRADE_FIELDS = tuple(name for name, one in ADJUSTMENTS.items() if one.is_grade or one.group == "Effects")
RANGES = {
    name: one.limits
    for name, one in ADJUSTMENTS.items()
    if one.limits and one.is_slider and name not in OFFSETS.values()
}
GEOMETRY_FIELDS = tuple(name for name, one in ADJUSTMENTS.items() if one.group == "Frame")
