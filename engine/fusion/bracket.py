"""A bracket from one photo: where on its path of light each stop lies."""

import math

import numpy as np

from engine.adjust.edit import ADJUSTMENTS, Edit
from engine.adjust.frame import frame_of
from engine.core.arrays import as_planes
from engine.core.errors import PhotoError
from engine.core.view import SMALL_EDGE, fit_within
from engine.develop.development import Development
from engine.models.illumflow.stops import stops_between

CLOSE, NEAR_ENOUGH = 0.02, 0.1  # stops
_STRIDE, _FURTHEST_T = 0.75, 9.0
_HALVINGS = 8
EFFECTS = [name for name, one in ADJUSTMENTS.items() if one.group == "Effects"]


class OutOfReachError(PhotoError):
    """No point on the photo's path is that many stops from its edit."""


class Bracket:
    """Stops are measured between finished pictures, since the look and the shoulder both bend them."""

    def __init__(self, development: Development, edit: Edit) -> None:
        self._development, self._edit = development, edit.without([*EFFECTS, "denoise", "sharpen"])
        self._size = fit_within(frame_of(edit, development.photo.size).size, SMALL_EDGE)
        self._start = development.resolve(self._edit).t or 0.0
        self._as_edited = self._picture(self._start)
        self._measured = {self._start: 0.0}

    def t_at(self, stops: float) -> float:
        sign = math.copysign(1, stops)
        near = far = self._start
        while sign * self._stops_at(far) < abs(stops) and abs(far) < _FURTHEST_T:
            near, far = far, far + sign * _STRIDE
        for _ in range(_HALVINGS):
            if abs(self._stops_at(far) - stops) < CLOSE or sign * self._stops_at(far) < abs(stops):
                break
            between = (near + far) / 2
            short = sign * self._stops_at(between) < abs(stops) - CLOSE
            near, far = (between, far) if short else (near, between)
        best = min(near, far, key=lambda t: abs(self._stops_at(t) - stops))
        if abs(self._stops_at(best) - stops) > NEAR_ENOUGH:
            nearest = min(self._measured.values(), key=lambda measured: abs(measured - stops))
            raise OutOfReachError(f"it cannot reach {stops:+.1f} EV; the nearest is {nearest:+z.1f} EV")
        return best

    def _stops_at(self, t: float) -> float:
        if t not in self._measured:
            self._measured[t] = stops_between(self._as_edited, self._picture(t))
        return self._measured[t]

    def _picture(self, t: float) -> np.ndarray:
        pixels = self._development.render(self._edit, size=self._size, bits=16, t=t)
        return as_planes(pixels[::2, ::2])
