"""One photo's path through light, from t = −2 to 2."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from engine.guided import LocalFit
from engine.illumflow.crfi import CRFI, velocity_fit
from engine.illumflow.stops import stops_between
from engine.illumflow.tdn import TDN, illumination_fit
from engine.render.colour import through_film
from engine.render.light import LEAST_VELOCITY, NO_CAST, relight
from engine.render.ops import TORCH
from engine.sketch import Sketch
from engine.thumbnails import brightest, colourfulness, guide_for, to_grid

UNIT_STOPS = 1.5  # of each unit of t outside 0..1, and the least from 0 to 1
NIGHT_STOPS = 2.75  # about the most from 0 to 1, for a photo that is meant to be dark
UNIT_SHIFTS = (0.25, 1.3)  # what a unit may take: less would be dead, and more only fights the shoulder
_LAST_SHIFT = 0.85  # by t = 2 the small copy may have no shadows left to measure, though the photo has
_KNOTS = (-2.0, -1.0, 0.0, 1.0, 2.0)


def _solve(stops_at: Callable[[float], float], stops: float, low: float, high: float) -> float:
    """The shift that gives so many stops. A shift of 1 gives about 2.5, so this settles quickly."""
    shift = (low + high) / 2
    for _ in range(4):
        shift = min(max(shift + (stops - stops_at(shift)) / 2.5, low), high)
    return shift


class LightPath:
    """CRFI says where t = 1 lies. At its pace −1 would be black, so the other units are measured out."""

    def __init__(self, sketch: Sketch, tdn: TDN, crfi: CRFI, suggested_t: float) -> None:
        self._sketch = sketch
        grid, working = to_grid(sketch.shown), sketch.working
        illumination = tdn(grid)
        condition = crfi.condition(sketch.shown, illumination)
        # CRFI learnt on underexposed rooms. Left to it, a night sky turns green and its lights burn out.
        underexposed = min(max(4 * suggested_t, 0), 1)
        mended = underexposed * colourfulness(sketch.shown)
        self.cast = grid.new_tensor(NO_CAST).lerp(crfi.cast(condition)[0], mended)
        self.illumination = illumination_fit(illumination, grid)
        self.velocity = velocity_fit(crfi.integrate(condition), guide_for(to_grid(working), sketch.pivot))
        self._level = self.illumination.at(brightest(sketch.shown))[:, 0]
        self._speeds = self.velocity.at(guide_for(working, sketch.pivot))[:, 0]
        self._set_first_unit(underexposed)
        self.shifts = self.measure_out(lambda picture: picture)

    def travel(self, t: float, shifts: np.ndarray) -> tuple[float, float]:
        """The share of the velocity that is applied at t, and the shift that the whole photo gets."""
        past = max(abs(t) - _KNOTS[-1], 0)  # a bracket goes on at the last unit's pace
        pace = shifts[-1] - shifts[-2] if t > 0 else shifts[0] - shifts[1]
        return min(max(t, 0.0), 1.0), float(np.interp(t, _KNOTS, shifts) + past * pace)

    def cast_at(self, t: float) -> Tensor:
        return self.cast if t > 0 else self.cast.new_tensor(NO_CAST)

    def picture_at(self, t: float) -> Tensor:
        """The small copy at t, (1, 3, SMALL, SMALL)."""
        share, shift = self.travel(t, self.shifts)
        return self._lit(share * self._speed() + shift, t)

    def stops(self, t: float) -> float:
        return stops_between(self._sketch.shown, self.picture_at(t))

    def _speed(self, extra: float = 0.0) -> Tensor:
        return (self._speeds + extra).clamp_min(LEAST_VELOCITY)

    def _lit(self, shift: Tensor, t: float) -> Tensor:
        scene_linear = self._sketch.scene_linear
        lit = relight(
            TORCH, self._sketch.working.unbind(1), self._level, shift, self.cast_at(t), scene_linear
        )
        return torch.stack(list(through_film(TORCH, lit, self._sketch.film) if scene_linear else lit), 1)

    def _set_first_unit(self, underexposed: float) -> None:
        shown = self._sketch.shown
        learnt = relight(TORCH, shown.unbind(1), self._level, self._speed(), self.cast, False)
        normal = stops_between(shown, torch.stack(list(learnt), 1))
        if normal > NIGHT_STOPS:
            share = underexposed + (1 - underexposed) * NIGHT_STOPS / normal
            self.velocity = LocalFit(*(share * part for part in self.velocity))
            self._speeds, normal = share * self._speeds, share * normal
        # On a well-lit photo the flow stands still; on a RAW it saw the film curve's side of the light.
        if normal < UNIT_STOPS or self._sketch.scene_linear:
            extra = _solve(
                lambda extra: stops_between(shown, self._lit(self._speed(extra), 1)),
                max(normal, UNIT_STOPS),
                -UNIT_SHIFTS[1],
                UNIT_SHIFTS[1],
            )
            self.velocity = LocalFit(self.velocity.slope, self.velocity.offset + extra)
            self._speeds = self._speeds + extra

    def measure_out(self, finish: Callable[[Tensor], Tensor]) -> np.ndarray:
        """The shift at each whole t that makes the units even in the picture that `finish` gives."""

        def unit(start: Tensor, direction: int, most: float = UNIT_SHIFTS[1]) -> float:
            before = finish(self._lit(start, direction))

            def stops_at(shift: float) -> float:
                after = finish(self._lit(start + direction * shift, direction))
                return direction * stops_between(before, after)

            return direction * _solve(stops_at, UNIT_STOPS, UNIT_SHIFTS[0], most)

        as_shot = torch.zeros_like(self._speeds)
        darker = unit(as_shot, -1)
        return np.array(
            [darker + unit(as_shot + darker, -1), darker, 0, 0, unit(self._speed(), 1, _LAST_SHIFT)]
        )
