"""What the networks decide about one photo, each part worked out once, when it is first needed."""

from functools import cached_property, partial

import numpy as np

from engine.adjust.edit import STYLES, Edit
from engine.backends.device import Device
from engine.core.arrays import lerp
from engine.models.flowlut.limits import allowed_stops
from engine.models.flowlut.look import Look, decide_look, look_up
from engine.models.illumflow.path import LightPath
from engine.models.illumflow.suggestion import suggest_t
from engine.models.network import Style
from engine.models.sketch import Sketch
from engine.models.small_copies import guide_for, to_grid


class Analysis:
    def __init__(self, sketch: Sketch, device: Device, version: int, pinned_t: float | None) -> None:
        self.sketch, self.version = sketch, version  # of the look
        self.suggested_t = suggest_t(sketch) if pinned_t is None else pinned_t
        self._device = device
        self._gains = {0.0: 1.0}
        self._looks: dict[Style, Look] = {}
        self._styled_shifts: dict[int, np.ndarray] = {}

    @cached_property
    def path(self) -> LightPath:
        return self._device.run(
            lambda on: LightPath(self.sketch, on.models.light(self.version), self.suggested_t)
        )

    def picture_at(self, t: float) -> np.ndarray:
        return self.path.picture_at(t).clip(0, 1) if t else self.sketch.shown

    def stops(self, t: float) -> float:
        return self.path.stops(t) if t else 0.0

    def gain(self, t: float) -> float:
        """How much t multiplies the photo's values, and so its noise."""
        if t not in self._gains:
            self._gains[t] = float((self.picture_at(t).mean() + 1e-4) / (self.sketch.shown.mean() + 1e-4))
        return self._gains[t]

    def travel(self, t: float, edit: Edit) -> tuple[float, float]:
        """A look's contrast would stretch the units of t, so they are measured out again through it."""
        if not edit.amount or 0 <= t <= 1:
            return self.path.travel(t)
        look = self.look(edit.style)
        if id(look) not in self._styled_shifts:
            self._styled_shifts[id(look)] = self.path.measure_out(partial(look_up, changes=look.changes))
        styled = self._styled_shifts[id(look)]
        return self.path.travel(
            t, styled if edit.amount >= 1 else lerp(self.path.shifts, styled, edit.amount)
        )

    def look(self, style: str) -> Look:
        """Decided at the suggested t and then held. Decided at each t, it would undo the slider."""
        return self._device.run(lambda on: self._look(on.models.style(self.version, style), style))

    def _look(self, style: Style, name: str) -> Look:
        if style not in self._looks:
            guide = guide_for(to_grid(self.sketch.working), self.sketch.pivot)
            small = self.picture_at(self.suggested_t)
            # The default meets every photo unasked. A style that someone chose is applied as it was learnt.
            stops = allowed_stops(small, self.suggested_t) if name == Edit.style else None
            self._looks.setdefault(
                style, decide_look(style, small, guide, stops, may_tone=name not in STYLES)
            )
        return self._looks[style]
