"""One photo's path through light, from t = −2 to 2."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from engine.core.arrays import Array, lerp, on_host
from engine.core.colour import through_film
from engine.core.film import FILM
from engine.core.guided import LocalFit, fit_broadly, smoothstep
from engine.core.ops import NUMPY
from engine.models.illumflow.cast import NO_CAST, mend, untinted
from engine.models.illumflow.illumination import illumination_fit
from engine.models.illumflow.light import LEAST_VELOCITY, relight
from engine.models.illumflow.stops import stops_between
from engine.models.looks import LookFiles
from engine.models.network import Network
from engine.models.sketch import Sketch
from engine.models.small_copies import brightest, colourfulness, guide_for, pivot_of, to_grid

UNIT_STOPS = 1.5  # of each unit of t outside 0..1, and the least from 0 to 1
NIGHT_STOPS = 2.75  # about the most from 0 to 1, for a photo that is meant to be dark
NIGHT_SHIFT = 1.9  # as much for its black sky, which lies below the tones that stops are measured on
UNIT_SHIFTS = (0.25, 1.3)  # what a unit may take: less would be dead, and more only fights the shoulder
_LAST_RAW_SHIFT = 0.85  # a RAW's shift meets no shoulder, and more would burn the picture out
_MID_GREY = 0.46  # sRGB-encoded

Shifts = Callable[[int], float]


def underexposure(darkness: Array) -> Array:
    """CRFI learnt on underexposed rooms. Left to it, a night sky turns green and its lights burn out."""
    return (4 * darkness).clip(0, 1)


def _room_in(picture: np.ndarray) -> float:
    """The stops that bring all that is not black to mid-grey, on average."""
    tones = brightest(picture).clip(1e-4)
    weights = smoothstep(tones, 1 / 255, 4 / 255) + 1e-6
    return 2.2 * float(np.average(np.log2(_MID_GREY / tones), weights=weights))


def _solve(
    stops_at: Callable[[float], float], stops: float, low: float, high: float, steps: int = 4
) -> float:
    """The shift that gives so many stops. A shift of 1 gives about 2.5, so this settles quickly."""
    shift = (low + high) / 2
    for _ in range(steps):
        shift = min(max(shift + (stops - stops_at(shift)) / 2.5, low), high)
    return shift


class LightPath:
    """CRFI says where t = 1 lies. At its pace −1 would be black, so the other units are measured out."""

    def __init__(self, sketch: Sketch, light: Network, darkness: float, look: LookFiles) -> None:
        self._sketch, self._look = sketch, look
        illumination, way, cast = map(on_host, light(sketch.room))
        underexposed = float(underexposure(np.float32(darkness)))
        cast = underexposed * lerp(untinted(cast), cast, colourfulness(sketch.shown))
        self._added = sketch.working.swapaxes(0, 1)
        self.cast = NO_CAST if sketch.scene_linear else cast  # a RAW's gain is exact, so it needs none
        if self.cast.any():
            self._added = np.stack(mend(NUMPY, self._added, sketch.pivot[0], cast))
        self.illumination = illumination_fit(illumination, to_grid(sketch.shown))
        self._level = self.illumination.at(brightest(sketch.shown))[:, 0]
        learnt = fit_broadly(way, guide_for(to_grid(sketch.working), sketch.pivot))
        self.velocity = self._first_unit(learnt, cast, underexposed)
        self._speed = self._speed_of(self.velocity)

    @cached_property
    def shifts(self) -> Shifts:
        return self.measure_out(lambda picture: picture)

    def travel(self, t: float, shifts: Shifts | None = None) -> tuple[float, float]:
        """The share of the velocity that is applied at t, and the shift that the whole photo gets."""
        if 0 <= t <= 1:
            return t, 0.0
        shifts = shifts or self.shifts
        # Past the ends, a bracket goes on at the last unit's pace.
        near, far = (1, 2) if t > 0 else (0, -1) if t >= -1 else (-1, -2)
        return float(t > 0), lerp(shifts(near), shifts(far), abs(t - near))

    def picture_at(self, t: float) -> np.ndarray:
        """The small copy at t, (1, 3, SMALL, SMALL)."""
        share, shift = self.travel(t)
        return self._lit(share * self._speed + shift, t)

    def stops(self, t: float) -> float:
        return stops_between(self._sketch.shown, self.picture_at(t))

    def _speed_of(self, velocity: LocalFit) -> np.ndarray:
        return velocity.at(guide_for(self._sketch.working, self._sketch.pivot))[:, 0].clip(LEAST_VELOCITY)

    def _lit(self, shift: np.ndarray, t: float) -> np.ndarray:
        scene_linear, colour = self._sketch.scene_linear, self._sketch.working.swapaxes(0, 1)
        lit = relight(NUMPY, colour, self._level, shift, self._added if t > 0 else colour, scene_linear)
        return np.stack(through_film(NUMPY, lit, FILM) if scene_linear else lit, 1)

    def _first_unit(self, velocity: LocalFit, cast: np.ndarray, underexposed: float) -> LocalFit:
        shown, scene_linear = self._sketch.shown, self._sketch.scene_linear
        colour = shown.swapaxes(0, 1)
        added = mend(NUMPY, colour, pivot_of(self._sketch.room)[0], cast) if underexposed else colour

        def as_learnt(velocity: LocalFit) -> np.ndarray:
            return np.stack(relight(NUMPY, colour, self._level, self._speed_of(velocity), added, False), 1)

        normal = stops_between(shown, as_learnt(velocity))
        quickest = float(np.quantile(self._speed_of(velocity), 0.9))
        # Black around a well-lit subject passes for darkness. Lifted so far, it would leave t = 2 no room.
        most = np.clip(_room_in(shown), self._look.low_key_stops, NIGHT_STOPS)
        if (excess := max(normal / float(most), quickest / NIGHT_SHIFT)) > 1:
            share = lerp(1 / excess, 1, underexposed)
            velocity, normal = LocalFit(*(share * part for part in velocity)), share * normal
        if normal >= UNIT_STOPS and not scene_linear:
            return velocity

        # On a well-lit photo the flow stands still; on a RAW it saw the film curve's side of the light.
        def faster(extra: float) -> LocalFit:
            return LocalFit(velocity.slope, velocity.offset + extra)

        # Stops tell of the shadows. Given as many, a very dark RAW would burn out, so it gets the same mean.
        by_mean = underexposed * scene_linear
        mean = as_learnt(velocity).mean() if by_mean else 1.0

        def stops_at(extra: float) -> float:
            lit = self._lit(self._speed_of(faster(extra)), 1)
            return lerp(
                stops_between(shown, lit), normal + 2.2 * np.log2(lit.mean() / (mean + 1e-9) + 1e-3), by_mean
            )

        reach = UNIT_SHIFTS[1] + 3 * by_mean
        return faster(_solve(stops_at, max(normal, UNIT_STOPS), -reach, reach, 4 + round(3 * by_mean)))

    def measure_out(self, finish: Callable[[np.ndarray], np.ndarray]) -> Shifts:
        """The shift at each whole t, worked out on demand, that makes the units even after `finish`."""

        def unit(start: np.ndarray, direction: int, most: float = UNIT_SHIFTS[1]) -> float:
            before = finish(self._lit(start, direction))

            def stops_at(shift: float) -> float:
                after = finish(self._lit(start + direction * shift, direction))
                return direction * stops_between(before, after)

            return direction * _solve(stops_at, UNIT_STOPS, UNIT_SHIFTS[0], most)

        @cache
        def shift_at(t: int) -> float:
            if t < 0:
                return shift_at(t + 1) + unit(np.full_like(self._speed, shift_at(t + 1)), -1)
            last = _LAST_RAW_SHIFT if self._sketch.scene_linear else self._look.last_shift
            return unit(self._speed, 1, last) if t > 1 else 0.0

        return shift_at
