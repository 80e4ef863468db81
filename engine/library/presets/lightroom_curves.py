"""Lightroom's point curves and its parametric curve, as one set of point curves."""

import numpy as np

from engine.adjust.settings.tone.curve import MOST_POINTS, STRAIGHT, Curves, Points, follow
from engine.library.presets.lightroom_values import Values
from engine.library.presets.preset import PresetError

_REGIONS = ("Shadows", "Darks", "Lights", "Highlights")
_SPLITS = {"Shadow": 25, "Midtone": 50, "Highlight": 75}
_BEND = 0.22  # the most that a region's tones move, as a share of its width
_SAMPLES = np.linspace(0, 1, 13)
_OLD_USUAL = (
    "Medium Contrast"  # before 2012 this was the starting point, which today's straight curve matches
)


def curves_of(values: Values) -> Curves | None:
    """`None` if the preset leaves the curves alone."""
    names = [f"ToneCurve{channel}" for channel in ("", "Red", "Green", "Blue")]
    newer = [name.replace("Curve", "CurvePV2012") for name in names]
    if not values.has(*names, *newer, *(f"Parametric{region}" for region in _REGIONS)):
        return None
    if values.text("ToneCurveName") == _OLD_USUAL:
        values.take(names[0])
    is_newer = values.has(*newer)
    old, new = (Curves(*(_points(values, name) for name in which)) for which in (names, newer))
    curves = new if is_newer else old
    if np.array_equal(bent := _parametric(values), _SAMPLES):
        return curves
    return curves._replace(luminance=_rounded(_SAMPLES, follow(curves.luminance, bent)))


def _points(values: Values, name: str) -> Points:
    try:
        pairs = (item.split(",") for item in values.take(name))
        by_input = {min(max(round(float(x)), 0), 255): min(max(round(float(y)), 0), 255) for x, y in pairs}
    except (ValueError, OverflowError) as error:
        raise PresetError(f"is damaged: its {name} is not a list of points") from error
    if len(by_input) < 2:
        return STRAIGHT
    xs, ys = np.transpose(sorted(by_input.items())) / 255
    kept = np.linspace(0, len(xs) - 1, min(len(xs), MOST_POINTS)).round().astype(int)
    return _rounded(xs[kept], ys[kept])


def _parametric(values: Values) -> np.ndarray:
    """Each region is a bump between two splits. Darks and Lights also reach over their outer neighbours."""
    low, middle, high = sorted(
        values.share(f"Parametric{at}Split", usual, 0) for at, usual in _SPLITS.items()
    )
    spans = (0, (low + middle) / 2), (0, high), (low, 1), ((middle + high) / 2, 1)
    tones = _SAMPLES
    for region, (start, end) in zip(_REGIONS, spans, strict=True):
        bump = np.sin(np.interp(tones, (start, end), (0, np.pi))) * (start < tones) * (tones < end)
        tones = tones + values.share(f"Parametric{region}") * _BEND * (end - start) * bump
    return tones


def _rounded(xs: np.ndarray, ys: np.ndarray) -> Points:
    return tuple(zip(xs.round(4).tolist(), ys.round(4).tolist(), strict=True))
