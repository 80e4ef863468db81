"""What the meter and IllumFlow make of one photo, each part worked out once, when it is first needed."""

from functools import cached_property

import numpy as np

from engine.adjust.edit import RANGES
from engine.adjust.manual import slider_for
from engine.backends.device import Device
from engine.core.arrays import lerp, on_host
from engine.core.ops import NUMPY
from engine.core.photo import Encoding
from engine.develop.flat_areas import FlatAreas
from engine.develop.metering import needs_of
from engine.models.illumflow.path import LightPath
from engine.models.looks import LOOKS
from engine.models.meter.reading import METERED, Needs, Reading, brightness_of
from engine.models.sketch import Sketch
from engine.models.small_copies import brightest, colourfulness, luma, to_grid
from engine.render.tone_maps import surroundings, tone_shares

_FURTHEST_T = 1.5, 1.15  # the latter for a badly dark photo, whose normal light is at 1
_SLOWEST = 0.2  # in brightness for each unit of t
_NEAR_ENOUGH = 0.004  # of brightness, which is an eightieth of a stop


class Analysis:
    def __init__(
        self,
        squeezed: np.ndarray,
        encoding: Encoding | None,
        device: Device,
        version: int,
        style: str,
        pinned: Reading | None,
    ) -> None:
        self.encoding, self.device = encoding, device
        self.sketch = Sketch(squeezed, encoding, LOOKS[version].hides_lamps)
        self.version, self.style = version, style  # of the look, and its name
        self._pinned = pinned
        self._gains = {0.0: 1.0}

    @cached_property
    def reading(self) -> Reading:
        if self._pinned:
            return self._pinned
        needs, in_colour = self._needs, colourfulness(self.sketch.shown)
        t = needs.t + self._t_that_adds(needs.brightness)
        warmth, tint = slider_for(in_colour * np.array([needs.warmth, needs.tint]))
        needs = needs._replace(t=t, warmth=warmth, tint=tint)
        values = (float(np.clip(getattr(needs, name), *RANGES[name])) for name in METERED)
        ignored = self.device.run(lambda on: on.models.style(self.version, self.style).ignored)
        return Reading._make([*values, self.darkness]).less(ignored.tolist())

    @cached_property
    def darkness(self) -> float:
        return self._pinned.darkness if self._pinned else round(float(self._needs.darkness), 3)

    @cached_property
    def path(self) -> LightPath:
        darkness, look = self.darkness, LOOKS[self.version]
        return self.device.run(
            lambda on: LightPath(self.sketch, on.models.light(self.version), darkness, look)
        )

    @cached_property
    def flat_areas(self) -> FlatAreas:
        return FlatAreas(self.sketch)

    @cached_property
    def surroundings(self) -> np.ndarray:
        """At the suggested t. Taken at each t, Shadows would work against the slider."""
        sketch = self.sketch
        seen = sketch.pivot, sketch.scene_linear
        around = surroundings(sketch.working, self.picture_at(self.reading.t), *seen)[0]
        shares = tone_shares(NUMPY, brightest(sketch.working).clip(0), *seen)
        return self.flat_areas.evened(around, to_grid(np.concatenate(shares, 1))[0])

    def picture_at(self, t: float) -> np.ndarray:
        return self.path.picture_at(t).clip(0, 1) if t else self.sketch.shown

    def stops(self, t: float) -> float:
        return self.path.stops(t) if t else 0.0

    def gain(self, t: float) -> float:
        """How much t multiplies the photo's values, and so its noise."""
        if t not in self._gains:
            self._gains[t] = float((self.picture_at(t).mean() + 1e-4) / (self.sketch.shown.mean() + 1e-4))
        return self._gains[t]

    @cached_property
    def _needs(self) -> Needs:
        return needs_of(self.sketch, LOOKS[self.version], self._ask_meter)

    def _ask_meter(self, *seen: np.ndarray) -> np.ndarray:
        return self.device.run(
            lambda on: np.concatenate([*map(on_host, on.models.style(self.version, self.style).meter(*seen))])
        )

    def _t_that_adds(self, brightness: float) -> float:
        """By the secant method, since brightness rises smoothly with t."""
        brightness *= float((luma(self.sketch.shown - self.sketch.room) < 0.2).mean())  # lamps take none
        as_shot = brightness_of(self.sketch.shown).item()
        # A photo that has not got there by then is mostly black or white, and the rest would burn out.
        furthest = lerp(*_FURTHEST_T, self.darkness)
        if brightness > 0 or not self.sketch.scene_linear:  # a RAW holds what lies above white
            furthest = min(abs(brightness) / _SLOWEST, furthest)
        last, last_added, t = 0.0, 0.0, min(brightness / 0.6, 1.0)
        for _ in range(4 * (abs(brightness) > _NEAR_ENOUGH)):
            added = brightness_of(self.picture_at(t)).item() - as_shot
            if abs(added - brightness) < _NEAR_ENOUGH or abs(added - last_added) < 1e-5:
                break
            step = (brightness - added) * (t - last) / (added - last_added)
            last, last_added, t = t, added, min(max(t + step, -furthest), furthest)
        return t
