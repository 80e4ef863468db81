"""A photo-sized array and its latest samplings, so that a slider move costs no resizing."""

from collections.abc import Callable

import numpy as np

from engine.render.sampling import Sampler, shrink
from engine.render.view import Size

_KEPT = 3  # the view, the view beside it, and a thumbnail


class Plane:
    def __init__(
        self, values: np.ndarray, shrinker: Callable[[np.ndarray, Size], np.ndarray] = shrink
    ) -> None:
        self._values, self._shrinker = values, shrinker
        self._levels: dict[Size, np.ndarray] = {}
        self._views: dict[object, np.ndarray] = {}

    @property
    def nbytes(self) -> int:
        """Of the copies alone."""
        kept = [*self._levels.values(), *self._views.values()]
        return sum(copy.nbytes for copy in kept if copy.base is None and copy is not self._values)

    def sample(self, sampler: Sampler) -> np.ndarray:
        if (found := self._views.get(sampler.key)) is None:
            found = sampler.take(self._at_level)
            self._views = dict([*self._views.items(), (sampler.key, found)][-_KEPT:])
        return found

    def _at_level(self, size: Size) -> np.ndarray:
        if (found := self._levels.get(size)) is None:
            found = self._shrinker(self._values, size)
            self._levels = dict([*self._levels.items(), (size, found)][-_KEPT:])
        return found
