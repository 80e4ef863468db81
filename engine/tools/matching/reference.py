"""The slider values that bring a photo into line with a reference (docs/reference/matching.md)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from engine.adjust.edit import GEOMETRY_FIELDS, GRADE_FIELDS, NEUTRAL, Edit
from engine.adjust.manual import slider_for, strength_of
from engine.core.view import SMALL_EDGE, fit_within
from engine.develop.development import Development
from engine.models.illumflow.stops import stops_between
from engine.tools.matching.landmarks import Landmarks, laid_over
from engine.tools.matching.light import brightness_of, cast_of, softened
from engine.tools.matching.solving import EXTRA_FIELDS, Errors, Sliders, find_t, fit_sliders

_UNCROPPED = {name: getattr(NEUTRAL, name) for name in GEOMETRY_FIELDS}
_EDGE = 128  # of the pictures that are compared

_NEAR_STOPS, _NEAR_COLOUR = 0.15, 3.0
_ALIKE = 1.3  # a colour difference that needs no extra slider
_WORTHWHILE = 0.3  # and the least that they must take off it

# Between scenes, some of the difference is the subject's.
_MOST_STOPS = 1.0  # of the difference that `auto` leaves; more would burn out a scene with no white in it
_DOUBT = np.array([0.2, 0.15])  # a difference of this much warmth or tint is half believed
_TRUST = np.array([0.8, 0.5])  # and no more than this share of a large one is mended


@dataclass(frozen=True)
class Match:
    changes: Sliders  # t, warmth and tint, and perhaps some of EXTRA_FIELDS
    same_scene: bool  # compared place by place; otherwise by overall brightness and the colour of the light
    falls_short: bool  # the sliders do not reach far enough, or too much is burnt out

    @property
    def notes(self) -> list[str]:
        notes = [] if self.same_scene else ["another scene, so this is an estimate"]
        return [*notes, "it still differs from the reference"] if self.falls_short else notes

    def applied_to(self, edit: Edit) -> Edit:
        return _with(edit, self.changes)


class Reference:
    """Holds only small pictures, so its photo may be closed. Threads may share it."""

    def __init__(self, development: Development, edit: Edit) -> None:
        edit, as_shot = (
            development.resolve(_without_effects(edit)),
            _picture(development, NEUTRAL, SMALL_EDGE),
        )
        self._landmarks = Landmarks(as_shot)
        self._picture = _picture(development, replace(edit, **_UNCROPPED))
        self._brightness = brightness_of(_picture(development, edit))
        self._auto_brightness = brightness_of(_picture(development, _on_auto(edit)))
        self._cast = cast_of(as_shot)
        self._balance = np.array([edit.warmth, edit.tint])

    def match(self, development: Development, edit: Edit) -> Match:
        """Measured through the rest of `edit`. The t, warmth and tint that it has make no difference."""
        as_shot = _picture(development, NEUTRAL, SMALL_EDGE)
        to_reference = Landmarks(as_shot).onto(self._landmarks)
        if to_reference is not None:
            return self._match_places(development, replace(edit, **_UNCROPPED), to_reference)
        apart = self._cast - cast_of(as_shot)
        mended = _TRUST * apart**3 / (apart**2 + _DOUBT**2)
        balance = slider_for(strength_of(self._balance) + mended).clip(-1, 1)
        gap = self._auto_brightness - brightness_of(_picture(development, _on_auto(edit)))
        wanted = self._brightness - gap + _MOST_STOPS * float(np.tanh(gap / _MOST_STOPS))

        def stops_off(sliders: Sliders) -> float:
            return brightness_of(_picture(development, _with(_without_effects(edit), sliders))) - wanted

        sliders = _rounded(find_t(stops_off, balance))
        return Match(sliders, False, abs(stops_off(sliders)) > _NEAR_STOPS)

    def _match_places(self, development: Development, edit: Edit, to_reference: np.ndarray) -> Match:
        size = fit_within(development.photo.size, _EDGE)
        wanted, seen = laid_over(self._picture, to_reference, size)
        wanted = softened(wanted)[seen]
        wanted_lab = _lab(wanted)
        # As in CIEDE2000, an error shows most in a grey, and in a middle tone.
        by_chroma = 1 / (1 + 0.035 * np.hypot(*wanted_lab.T[1:]))
        scale = np.stack([1 / (1 + 0.015 * np.abs(wanted_lab[:, 0] - 50)), 1.3 * by_chroma, by_chroma], -1)

        def errors(sliders: Sliders) -> Errors:
            colours = softened(_picture(development, _with(_without_effects(edit), sliders)))[seen]
            stops = stops_between(wanted.T[..., None], colours.T[..., None])
            return (_lab(colours) - wanted_lab) * scale, stops

        sliders, left = fit_sliders(errors, find_t(lambda sliders: errors(sliders)[1], self._balance))
        # What a person has set stays as it is.
        unset = [name for name in EXTRA_FIELDS if getattr(edit, name) == getattr(Edit, name)]
        if unset and left > _ALIKE:
            now = development.resolve(_without_effects(edit))
            more, still_left = fit_sliders(errors, sliders | {name: getattr(now, name) for name in unset})
            sliders = more if still_left < left - _WORTHWHILE else sliders
        sliders = _rounded(sliders)
        colours, stops = errors(sliders)
        is_near = abs(stops) <= _NEAR_STOPS and np.linalg.norm(colours, axis=1).mean() <= _NEAR_COLOUR
        return Match(sliders, True, not is_near)


def _without_effects(edit: Edit) -> Edit:
    """Without what is laid over the light: white balance must not imitate a LUT, or black and white."""
    return edit.without([*GRADE_FIELDS, "denoise", "sharpen"])


def _on_auto(edit: Edit) -> Edit:
    return replace(_without_effects(edit), t=None, t_offset=0.0, warmth=0.0, tint=0.0)


def _picture(development: Development, edit: Edit, edge: int = _EDGE) -> np.ndarray:
    return development.finish(edit, long_edge=edge, bits=16)[..., :3] / np.float32(65535)


def _with(edit: Edit, sliders: Mapping[str, Any]) -> Edit:
    return replace(edit, **sliders)


def _rounded(sliders: Sliders) -> Sliders:
    """To values that the sliders can show."""
    return {name: round(value, 2) + 0.0 for name, value in sliders.items()}


def _lab(colours: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(colours[None], cv2.COLOR_RGB2Lab)[0]
