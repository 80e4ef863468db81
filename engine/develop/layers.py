"""What clarity, the vignette and grain lay over a view. No slider of strength changes it, so it is kept."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from engine.adjust.edit import Edit
from engine.adjust.frame import frame_of
from engine.backends.processor import Processor
from engine.core.arrays import Array, on_host, tent_weights
from engine.core.photo import Photo
from engine.core.view import View, fit_within
from engine.develop import clarity, effects
from engine.develop.planes import Plane, Recent
from engine.develop.sampling import Sampler
from engine.render.plan import LAYER_SCALE, NOISE_SCALE, Layers, as_layer

# What each slider does at 1.
_CLARITY, _SOFTENING = 1.55, 0.6
_VIGNETTE_SHIFT, _RAW_VIGNETTE_SHIFT = 0.65, 0.32  # a RAW's shift meets no shoulder
_GRAIN_LIFT = 0.5


def strengths_of(edit: Edit, scene_linear: bool) -> list[float]:
    """What multiplies each of the `Layers`, as they are stored."""
    strengths = Layers(
        noise=-(edit.denoise or 0.0) * LAYER_SCALE / NOISE_SCALE,
        sharpen=edit.sharpen or 0.0,
        output_sharpen=1.0,
        vignette=edit.vignette * (_RAW_VIGNETTE_SHIFT if scene_linear else _VIGNETTE_SHIFT),
        clarity=edit.clarity * (_CLARITY if edit.clarity > 0 else _SOFTENING),
        grain=edit.grain * _GRAIN_LIFT,
    )
    return [strength / LAYER_SCALE for strength in strengths]


class Patterns:
    """Each is fixed to the frame, and a pixel takes its mean over that pixel, so all sizes agree."""

    def __init__(self, photo: Photo, pixels: Plane, processor: Processor) -> None:
        self._photo, self._pixels, self._processor = photo, pixels, processor
        self._clarities, self._vignettes, self._grains = Recent(), Recent(), Recent()

    @property
    def nbytes(self) -> int:
        return sum(one.nbytes for kept in (self._clarities, self._vignettes, self._grains) for one in kept)

    def layers(self, edit: Edit, view: View, sampler: Sampler) -> Layers:
        def kept(value: float, recent: Recent, key: object, make: Callable[[Edit, View], Array]) -> Array:
            return recent.get(key, lambda: make(edit, view)) if value else None

        return Layers(
            clarity=kept(edit.clarity, self._clarities, (sampler.key, view), self._clarity),
            vignette=kept(edit.vignette, self._vignettes, view, self._vignette),
            grain=kept(edit.grain, self._grains, (view, edit.grain_size), self._grain),
        )

    @cached_property
    def _photo_clarity(self) -> Array:
        small = on_host(self._pixels.shrunk(fit_within(self._photo.size, clarity.EDGE)))
        return self._processor.upload(as_layer(clarity.clarity_of(small, self._photo.encoding)))

    def _clarity(self, edit: Edit, view: View) -> Array:
        frame, scale = frame_of(edit, self._photo.size), min(clarity.EDGE / max(self._photo.size), 1)
        size = fit_within(frame.size, max(round(max(frame.size) * scale), 1))
        sampler = Sampler(self._photo.size, frame, View.of(size))
        return self._spread(on_host(sampler.take(lambda _: self._photo_clarity, self._processor)), view)

    def _vignette(self, _edit: Edit, view: View) -> Array:
        return self._spread(effects.vignette(), view)

    def _grain(self, edit: Edit, view: View) -> Array:
        cells = np.multiply(view.size, effects.grain_cells(edit.grain_size) / max(view.size))
        return self._spread(effects.grain(), view, cells)

    def _spread(self, pattern: np.ndarray, view: View, repeated_to: np.ndarray | None = None) -> Array:
        """Over the frame once, or again and again to fill so many cells across and down."""
        sides, taps, padding = pattern.shape[1::-1], [], []
        for axis, cells in enumerate(sides if repeated_to is None else repeated_to):
            start, length = view.region[axis::2]
            firsts, weights = tent_weights(cells, view.size[axis], start, start + length)
            taps.append(((firsts if repeated_to is None else firsts % sides[axis]) + 1, weights))
            padding.append((1, weights.shape[1]))
        padded = np.pad(pattern, [*padding[::-1], (0, 0)], "edge" if repeated_to is None else "wrap")
        return self._processor.resample(self._processor.upload(padded), taps[1], taps[0])
