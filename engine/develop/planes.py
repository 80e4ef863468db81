"""A photo-sized array on a processor, and its latest samplings, so that a slider move costs no resizing."""

from collections.abc import Callable, Iterator

from engine.backends.processor import Processor
from engine.core.arrays import Array, astype
from engine.core.view import Size
from engine.develop.sampling import Sampler

_KEPT = 3  # the view, the view beside it, and a thumbnail
_DARK = 48


class Recent:
    """The last few arrays that were made. Threads may share it."""

    def __init__(self) -> None:
        self._arrays: dict[object, Array] = {}

    def __iter__(self) -> Iterator[Array]:
        return iter(self._arrays.values())

    def get(self, key: object, make: Callable[[], Array]) -> Array:
        if (found := self._arrays.get(key)) is None:
            found = make()
            self._arrays = dict([*self._arrays.items(), (key, found)][-_KEPT:])
        return found


class Plane:
    def __init__(self, values: Array, processor: Processor, is_photo: bool = False) -> None:
        self.values, self._processor, self._is_photo = values, processor, is_photo
        self._levels, self._views = Recent(), Recent()

    @property
    def nbytes(self) -> int:
        """Of the copies alone. A view that is part of a copy counts twice, which errs on the safe side."""
        kept = {id(copy): copy for copy in (*self._levels, *self._views)}
        return sum(copy.nbytes for copy in kept.values() if copy is not self.values)

    def sample(self, sampler: Sampler) -> Array:
        return self._views.get(sampler.key, lambda: sampler.take(self._at_level, self._processor))

    def shrunk(self, size: Size) -> Array:
        """A dark 8-bit photo comes out in 16 bits, since t would magnify the rounding of its means."""
        if size == tuple(self.values.shape[:2])[::-1]:
            return self.values
        may_widen = self._is_photo and self.values.itemsize == 1
        widen = may_widen and bool(astype(self.values[::32, ::32], "float32").mean() < _DARK)
        return self._processor.shrink(self.values, size, widen)

    def _at_level(self, size: Size) -> Array:
        return self._levels.get(size, lambda: self.shrunk(size))
