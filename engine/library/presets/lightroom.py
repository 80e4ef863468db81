"""Lightroom's settings as Flowlight's. Those that auto sets become offsets, and so build on what it chose."""

from typing import Any

import numpy as np

from engine.adjust.bands import Bands
from engine.adjust.edit import ADJUSTMENTS
from engine.adjust.kelvin import LIGHTS, Light, balance_under
from engine.adjust.manual import slider_for, strength_of
from engine.adjust.settings.colour.calibration import Calibration
from engine.adjust.settings.colour.grading import Grading, Wheel
from engine.library.presets.lightroom_curves import curves_of
from engine.library.presets.lightroom_values import Values
from engine.library.presets.preset import LONGEST_NAME, Preset, PresetError, tidied
from engine.library.presets.xmp import Properties

Settings = dict[str, Any]

# Lightroom's slider: Flowlight's, what one unit comes to, and the value that does nothing.
_SLIDERS = {
    "Exposure2012": ("t_offset", 1, 0),
    "Highlights2012": ("highlights_offset", 0.004, 0),
    "Shadows2012": ("shadows_offset", 0.006, 0),
    "Dehaze": ("dehaze_offset", 0.006, 0),
    "Contrast2012": ("contrast", 0.01, 0),
    "Whites2012": ("whites", 0.01, 0),
    "Blacks2012": ("blacks", 0.01, 0),
    "Clarity2012": ("clarity", 0.01, 0),
    "Texture": ("clarity", 0.004, 0),
    "IncrementalTemperature": ("warmth_offset", 0.008, 0),
    "IncrementalTint": ("tint_offset", 0.006, 0),
    "Vibrance": ("vibrance", 0.01, 0),
    "Saturation": ("saturation", 0.01, 0),
    "Sharpness": ("sharpen_offset", 0.015, 40),
    "SharpenRadius": ("sharpen_radius", 1, 0),
    "SharpenEdgeMasking": ("sharpen_mask", 0.01, 0),
    "PostCropVignetteAmount": ("vignette", 0.016, 0),
    "GrainAmount": ("grain", 0.01, 0),
    "GrainSize": ("grain_size", 0.01, 0),
}
_BEFORE_2012 = {
    "Exposure": ("t_offset", 1, 0),
    "Brightness": ("t_offset", 0.012, 50),
    "HighlightRecovery": ("highlights_offset", -0.004, 0),
    "FillLight": ("shadows_offset", 0.01, 0),
    "Contrast": ("contrast", 0.01, 25),
    "Shadows": ("blacks", -0.025, 5),
    "Clarity": ("clarity", 0.006, 0),
}
_BY_BAND = {
    "HueAdjustment": "band_hue",
    "SaturationAdjustment": "band_saturation",
    "LuminanceAdjustment": "band_lightness",
    "GrayMixer": "mono_mix",
}
_WHEELS = ("Shadow", "Midtone", "Highlight", "Global")
_TONINGS = (("SplitToning", "Saturation"), ("ColorGrade", "Sat"))
_TONING_GAIN = 1.5
_PLAIN_PROFILES = ("", "Adobe Color", "Adobe Standard", "Adobe Monochrome")
_DAYLIGHT = Light(5500)
_TINT_UNITS = 3000  # Lightroom's, in one of CIE 1960's


def from_lightroom(properties: Properties, file_name: str) -> Preset:
    if not properties:
        raise PresetError("holds no Lightroom settings")
    values = Values(properties)
    name, group = (tidied(tidied(values.text(key))[:LONGEST_NAME]) for key in ("Name", "Group"))
    settings = _white_balance(values) | _sliders(values) | _mono(values) | _colours(values)
    if curves := curves_of(values):
        settings["curve"] = curves
    name = name or tidied(file_name[:LONGEST_NAME]) or "Preset"
    return Preset(name, settings, group or "Lightroom", values.left_out())


def _sliders(values: Values) -> Settings:
    """A file may hold both process versions' sliders, and then only the newer count."""
    is_newer = values.has(*(name for name in _SLIDERS if name.endswith("2012")))
    sums: dict[str, float] = {}
    for name, (setting, unit, rest) in (_SLIDERS | _BEFORE_2012).items():
        if is_newer and name in _BEFORE_2012:
            values.take(name)
        elif values.has(name):
            sums[setting] = sums.get(setting, 0.0) + unit * (values.number(name, rest) - rest)
    return {name: _within(name, value) for name, value in sums.items()}


def _white_balance(values: Values) -> Settings:
    """Kelvin suits only a RAW in the light that it was set for, so its distance from daylight is taken."""
    choice, is_given = values.text("WhiteBalance"), values.has("Temperature", "Tint")
    light = Light(values.number("Temperature", _DAYLIGHT.kelvin), values.number("Tint") / _TINT_UNITS)
    if choice in ("As Shot", "Auto"):
        return {"warmth_offset": 0.0, "tint_offset": 0.0}
    if not is_given and choice not in LIGHTS:
        return {}
    light = light._replace(green=min(max(light.green, -0.05), 0.05)) if is_given else LIGHTS[choice]
    strengths = strength_of(np.array([balance_under(one, np.eye(3)) for one in (_DAYLIGHT, light)]))
    warmth, tint = slider_for(strengths[1] - strengths[0])
    return {"warmth_offset": _within("warmth_offset", warmth), "tint_offset": _within("tint_offset", tint)}


def _mono(values: Values) -> Settings:
    """Three things can ask for black and white. Nothing else of a profile can be carried over."""
    look = look if isinstance(look := values.take("Look"), dict) else {}
    inner = inner if isinstance(inner := look.get("Parameters"), dict) else {}
    if (profile := str(look.get("Name", ""))) not in _PLAIN_PROFILES:
        values.lose(f"the profile “{profile}”")
    said = {values.text("ConvertToGrayscale").casefold(), values.text("Treatment").casefold()} - {""}
    is_grey = str(inner.get("ConvertToGrayscale")).casefold() == "true" or profile == "Adobe Monochrome"
    if is_grey or said & {"true", "monochrome"}:
        return {"mono": 1.0}
    return {"mono": 0.0} if said or profile else {}


def _colours(values: Values) -> Settings:
    settings: Settings = {}
    for prefix, setting in _BY_BAND.items():
        if values.has(*(names := [prefix + band.title() for band in Bands._fields])):
            settings[setting] = Bands._make(map(values.share, names))
    if values.has(*(names := [part.title().replace("_", "") for part in Calibration._fields])):
        settings["calibration"] = Calibration._make(map(values.share, names))
    parts = (*_TONINGS, ("ColorGrade", "Lum"))
    if values.has(*(f"{kind}{wheel}{part}" for kind, part in parts for wheel in _WHEELS)):
        balance = values.share("SplitToningBalance", 100 * values.share("ColorGradeBalance"))
        blending = values.share("ColorGradeBlending", 100, 0)  # split toning is grading, fully blended
        settings["grading"] = Grading._make([*(_wheel(values, name) for name in _WHEELS), balance, blending])
    return settings


def _wheel(values: Values, name: str) -> Wheel:
    """Lightroom still writes the shadows' and the highlights' colours as split toning."""
    saturation, hue = max(
        (values.share(f"{kind}{name}{part}", lowest=0), values.number(f"{kind}{name}Hue") % 360)
        for kind, part in _TONINGS
    )
    return Wheel(hue, min(round(_TONING_GAIN * saturation, 4), 1.0), values.share(f"ColorGrade{name}Lum"))


def _within(name: str, value: float) -> float:
    low, high = ADJUSTMENTS[name].limits or (-1, 1)
    return round(min(max(float(value), low), high), 4) + 0.0
