"""The Frame settings that make lines level or plumb."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.adjust.edit import RANGES, WHOLE, Edit
from engine.adjust.frame import frame_of
from engine.core.photo import Photo
from engine.core.view import Size
from engine.files.read import small_srgb
from engine.tools.levelling.lines import Lines, find_lines, horizon_among, lengths_of, plumb_among

EDGE = 1024  # of the copy in which lines are looked for
_DECIMALS = {"straighten": 2, "perspective": 3}
_ROUNDS, _PROBE = 6, 0.01
_FINE = 100  # the frame is rounded to whole pixels, so it is solved for a photo this many times larger


def auto_level(photo: Photo, edit: Edit, *, upright: bool = False) -> dict[str, Any]:
    """Straighten, and with `upright` also Vertical if there are verticals. Empty where no line is clear."""
    picture = small_srgb(photo, EDGE)
    lines, size = find_lines(picture), (picture.shape[1], picture.shape[0])
    stood = frame_of(Edit(quarter_turns=edit.quarter_turns), size)
    centred = (stood.from_photo(lines) - np.divide(stood.size, 2)) / max(size)
    edit = replace(edit, straighten=0.0)  # or a line might be drawn to the wrong axis
    if chosen := plumb_among(centred):
        found = _solved(edit, size, lines[chosen], "straighten", "perspective")
        return found if upright else {"straighten": found["straighten"]}
    return _solved(edit, size, lines[chosen], "straighten") if (chosen := horizon_among(centred)) else {}


def shortfall(found: dict[str, float], *, upright: bool) -> str:
    """What to say of `auto_level`'s answer, if it is less than was asked for."""
    if not found:
        return "no clear lines were found, so the frame is left as it is"
    return "no clear verticals were found, so it is only levelled" if upright and len(found) < 2 else ""


def level_along(line: np.ndarray, edit: Edit, size: Size) -> dict[str, float]:
    """Makes a line level, or plumb if it is nearer to that. Its ends are shares of the edit's frame."""
    frame = frame_of(edit, size)
    return _solved(edit, size, frame.in_photo(line[None] * frame.size), "straighten")


def _solved(edit: Edit, size: Size, lines: Lines, *names: str) -> dict[str, float]:
    """By Gauss and Newton's method, on how far each line's end lies from the nearer axis."""

    def angles(values: np.ndarray) -> np.ndarray:
        trial = replace(edit, crop=WHOLE, **dict(zip(names, values.tolist(), strict=True)))
        ends = frame_of(trial, (_FINE * size[0], _FINE * size[1])).from_photo(_FINE * lines)
        return np.angle((ends[:, 1] - ends[:, 0]) @ [1, 1j])

    def from_axis(turns: np.ndarray) -> np.ndarray:
        return lengths_of(lines) * ((turns + np.pi / 4) % (np.pi / 2) - np.pi / 4)

    low, high = np.array([RANGES[name] for name in names]).T
    values = np.array([getattr(edit, name) for name in names])
    for _ in range(_ROUNDS):
        now, probes = angles(values), np.where(values > 0, -_PROBE, _PROBE)
        slopes = np.stack([from_axis(angles(values + step) - now) for step in np.diag(probes)], 1) / probes
        values = (values - np.linalg.lstsq(slopes, from_axis(now))[0]).clip(low, high)
    return {
        name: round(value, _DECIMALS[name]) + 0.0 for name, value in zip(names, values.tolist(), strict=True)
    }
