"""Where a photo is flat, as a clear sky or a wall is. A map that varies there shows as a halo or a blob."""

import numpy as np

from engine.core.arrays import lerp, pooled, stretched
from engine.core.guided import blur
from engine.models.fmmef.flatness import flatness_of
from engine.models.sketch import Sketch
from engine.models.small_copies import GRID, SMALL, guide_for, luma, to_grid
from engine.render.plan import Line, Maps

_FLAT_STEP = 2 / 255  # between pixels of the small copy
_REACH = 15  # the side of the square around each flat place that counts as flat too
_FADE = 8.0  # pixels beyond that, or a small island of texture would keep its own maps and be a blob
_NODES = 16  # along each side of the grid that maps are evened on
# Each two neighbouring nodes, by their numbers.
_PLACES = np.arange(_NODES**2).reshape(_NODES, _NODES)
_FIRSTS, _SECONDS = (
    np.append(_PLACES[1:], _PLACES[:, 1:]),
    np.append(_PLACES[:-1], _PLACES[:, :-1]),
)
_TIE = 1e4  # between flat neighbours; its root is how many nodes a mean reaches over
_ABSENT = 1e-3  # the weight of a place that has none of a tone
_ONE_TONE = 0.02**2  # a variance of the guide that says nothing of a slope


class FlatAreas:
    """Gives each connected flat area the mean of a map, and leaves the map as it is elsewhere."""

    def __init__(self, sketch: Sketch) -> None:
        flatness = flatness_of(np.hypot(*np.gradient(luma(sketch.shown)[0, 0])), 7, _FLAT_STEP, _REACH)
        flatness = np.maximum(flatness, blur(flatness, _FADE))
        self._flatness = to_grid(flatness)
        self._guide = guide_for(to_grid(sketch.working), sketch.pivot)[0]
        nodes = pooled(flatness, SMALL // _NODES).ravel()
        ties, system = _TIE ** ((nodes[_FIRSTS] + nodes[_SECONDS]) / 2) - 1, np.zeros((_NODES**2,) * 2)
        system[_FIRSTS, _SECONDS] = system[_SECONDS, _FIRSTS] = -ties
        self._means = np.linalg.inv(system + np.diag(1 - system.sum(1))).astype(np.float32)
        self._latest = np.empty(0), np.empty(0)  # most sliders leave the fits as they are

    def evened(self, maps: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(C, GRID, GRID). Each map counts where it has weight."""
        weights = weights + _ABSENT
        return self._laid_over(maps, self._mean(weights * maps) / self._mean(weights))

    def evened_fits(self, maps: np.ndarray) -> np.ndarray:
        """A plan's maps, fitted again over each area, so that both sides of an edge keep their means."""
        latest = self._latest
        if not np.array_equal(latest[0], maps):
            latest = self._latest = maps.copy(), self._laid_over(maps, self._fitted_again(maps))
        return latest[1]

    def _fitted_again(self, stack: np.ndarray) -> np.ndarray:
        maps, ones = Maps.of(list(stack)), np.ones((_NODES, _NODES))
        lines = map(self._line_over_areas, (maps.velocity, maps.red, maps.green, maps.blue))
        # Where nothing has texture, the illumination is the pixel itself.
        return Maps._make([Line(ones, 0 * ones), *lines, ()]).stacked()

    def _line_over_areas(self, line: Line) -> Line:
        guide, values = self._guide, line.at(self._guide)
        level, mean = self._mean(guide), self._mean(values)
        covariance = self._mean(guide * values + _ONE_TONE * line.slope) - level * mean
        slope = covariance / (self._mean(guide**2) - level**2 + _ONE_TONE)
        return Line(slope[0], (mean - slope * level)[0])

    def _mean(self, maps: np.ndarray) -> np.ndarray:
        nodes = pooled(maps, GRID // _NODES)
        return (nodes.reshape(len(maps), -1) @ self._means).reshape(nodes.shape)

    def _laid_over(self, maps: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        return lerp(maps, stretched(nodes, GRID, GRID), self._flatness)
