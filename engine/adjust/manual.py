"""The colour settings that a person makes by hand."""

import numpy as np

from engine.adjust.edit import Edit

_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
# Linear sRGB to Bradford's cone responses, scaled so that white is (1, 1, 1).
_TO_CONES = np.array([[0.4490, 0.5219, 0.0291], [0.0535, 0.9239, 0.0226], [0.0196, 0.0805, 0.8999]])
# Log gains of the cones: most of the way from daylight to tungsten, and from green to magenta.
_WARMTH = np.array([0.165, -0.10, -0.81])
_TINT = np.array([0.11, -0.09, 0.30])


def white_balance(edit: Edit) -> np.ndarray:
    """A (3, 3) matrix on linear sRGB that keeps a grey's luminance."""
    if not edit.warmth and not edit.tint:
        return np.eye(3)
    gains = np.exp(edit.warmth * _WARMTH + edit.tint * _TINT)
    matrix = np.linalg.solve(_TO_CONES, gains[:, None] * _TO_CONES)
    return matrix / (_LUMINANCE @ matrix.sum(1))


def neutralising_balance(linear: np.ndarray) -> tuple[float, float]:
    """The warmth and tint that make this linear sRGB colour grey. They may lie outside the sliders."""
    cones = np.log(np.maximum(_TO_CONES @ linear, 1e-6))
    warmth, tint, _ = np.linalg.solve(np.stack([_WARMTH, _TINT, np.ones(3)], 1), -cones)
    return float(warmth), float(tint)


def adjust_colours(colours: np.ndarray, edit: Edit) -> np.ndarray:
    """Shadows, highlights, contrast and saturation, on sRGB-encoded colours (..., 3)."""
    if edit.shadows:
        colours = colours * (1 + _safe_strength(edit.shadows) * (1 - _brightness(colours)) ** 3)
    if edit.highlights:
        level = _brightness(colours)
        colours = colours * (1 - _safe_strength(-edit.highlights) * level**2 * (1 - level))
    if edit.contrast:
        inside = colours.clip(0, 1)
        colours = colours + 0.8 * edit.contrast * inside * (1 - inside) * (2 * inside - 1)
    if edit.saturation:
        grey = colours @ _LUMINANCE[:, None].astype(colours.dtype)
        colours = grey + (1 + edit.saturation) * (colours - grey)
    return colours


def _safe_strength(towards_middle: float) -> float:
    """These curves would reverse tones at 4 towards the middle, but already at 1 away from it."""
    return towards_middle * (1.6 if towards_middle > 0 else 0.85)


def _brightness(colours: np.ndarray) -> np.ndarray:
    """A smooth stand-in for the largest channel, so that a vivid blue is not taken for a shadow."""
    inside = colours.clip(0, 1)
    squares, total = inside**2, np.ones((3, 1), colours.dtype)
    return (squares * inside) @ total / (squares @ total).clip(1e-12)
