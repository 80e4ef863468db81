"""What the networks decide about one photo, each part worked out once, when it is first needed."""

from functools import cached_property, partial

import numpy as np
from torch import Tensor

from engine.edit import Edit
from engine.flowlut.bank import apply_changes
from engine.flowlut.limits import allowed_stops
from engine.flowlut.look import Look, decide_look
from engine.illumflow.path import LightPath
from engine.illumflow.suggestion import suggest_t
from engine.models import Models
from engine.sketch import Sketch
from engine.thumbnails import guide_for, to_grid


class Analysis:
    def __init__(self, sketch: Sketch, models: Models) -> None:
        self.sketch = sketch
        self._models = models
        self._looks: dict[str, Look] = {}
        self._styled_shifts: dict[str, np.ndarray] = {}

    @cached_property
    def path(self) -> LightPath:
        return LightPath(self.sketch, self._models.tdn, self._models.crfi, self.suggested_t)

    @cached_property
    def suggested_t(self) -> float:
        return suggest_t(self.sketch)

    def picture_at(self, t: float) -> Tensor:
        return self.path.picture_at(t).clamp(0, 1) if t else self.sketch.shown

    def stops(self, t: float) -> float:
        return self.path.stops(t) if t else 0.0

    def gain(self, t: float) -> float:
        """How much t multiplies the photo's values, and so its noise."""
        return float((self.picture_at(t).mean() + 1e-4) / (self.sketch.shown.mean() + 1e-4))

    def travel(self, t: float, edit: Edit) -> tuple[float, float]:
        """A look's contrast would stretch the units of t, so they are measured out again through it."""
        shifts = self.path.shifts
        if edit.amount and not 0 <= t <= 1:
            if edit.style not in self._styled_shifts:
                styled = partial(apply_changes, changes=self.look(edit.style).changes)
                self._styled_shifts[edit.style] = self.path.measure_out(styled)
            shifts = shifts + min(edit.amount, 1) * (self._styled_shifts[edit.style] - shifts)
        return self.path.travel(t, shifts)

    def look(self, style: str) -> Look:
        """Decided at the suggested t and then held. Decided at each t, it would undo the slider."""
        if style not in self._looks:
            guide = guide_for(to_grid(self.sketch.working), self.sketch.pivot)
            small = self.picture_at(self.suggested_t)
            # The default meets every photo unasked. A style that someone chose is applied as it was learnt.
            stops = allowed_stops(small, self.suggested_t) if style == Edit.style else None
            self._looks[style] = decide_look(self._models.style(style), small, guide, stops)
        return self._looks[style]
