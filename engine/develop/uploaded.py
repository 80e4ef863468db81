"""One photo on one processor: uploaded once, with its scaled copies and its noise."""

import threading
from collections.abc import Mapping

import numpy as np

from engine.adjust.edit import Edit
from engine.backends.device import LoadedProcessor
from engine.core.arrays import Array, on_host
from engine.core.photo import Photo
from engine.core.view import Size, View
from engine.develop.denoising import Noise
from engine.develop.layers import Patterns
from engine.develop.planes import Plane, Recent
from engine.develop.sampling import Sampler
from engine.models.network import Network
from engine.render.plan import Plan
from engine.render.sharpening import Sharpening


class UploadedPhoto:
    def __init__(self, photo: Photo, loaded: LoadedProcessor) -> None:
        self.loaded, self._photo = loaded, photo
        self._pixels = Plane(loaded.processor.upload(photo.pixels), loaded.processor, is_photo=True)
        self._noise: Noise | None = None
        self._denoiser: Network | None = None
        self._noise_plane: Plane | None = None
        self._patterns, self._sharpened = Patterns(photo, self._pixels, loaded.processor), Recent()
        self._measuring = threading.Lock()

    @property
    def nbytes(self) -> int:
        parts = self._pixels, self._noise, self._noise_plane, self._patterns, *self._sharpened
        return sum(part.nbytes for part in parts if part is not None)

    def shrunk(self, size: Size) -> np.ndarray:
        return on_host(self._pixels.shrunk(size))

    def alpha(self, sampler: Sampler) -> np.ndarray | None:
        processor, alpha = self.loaded.processor, self._photo.alpha
        if alpha is None:
            return None
        sampled = Plane(processor.upload(alpha[..., None]), processor).sample(sampler)
        return on_host(sampled)[..., 0].astype(alpha.dtype, copy=False)

    def noise(self, look: int, quick: bool) -> Noise:
        with self._measuring:
            processor, models = self.loaded
            if not self._noise or self._denoiser is not models.denoiser(look, quick):
                self._denoiser = models.denoiser(look, quick)
                self._noise = Noise(self._pixels.values, self._photo.encoding, processor, self._denoiser)
            return self._noise

    def render(
        self,
        plan: Plan,
        edit: Edit,
        view: View,
        sampler: Sampler,
        noise: Noise | None,
        sharpenings: Mapping[str, Sharpening],
    ) -> np.ndarray:
        """`sharpenings` are named as their layers."""
        processor, pixels, its_noise = self.loaded.processor, self._pixels.sample(sampler), None
        if noise:
            noise.cover(sampler.footprint)
            if not (plane := self._noise_plane) or plane.values is not noise.values:
                self._noise_plane = plane = Plane(noise.values, processor)
            its_noise = plane.sample(sampler)

        def sharpened(name: str, how: Sharpening) -> Array:
            def make() -> Array:
                if name == "output_sharpen" or not sampler.is_worked_whole:
                    return processor.sharpening(pixels, its_noise, plan, how.table())
                whole = processor.sharpening(self._pixels.values, noise and noise.values, plan, how.table())
                return Plane(whole, processor).sample(sampler)

            return self._sharpened.get((name, sampler.key, how, noise and self._denoiser), make)

        edges = {name: sharpened(name, how) for name, how in sharpenings.items()}
        layers = self._patterns.layers(edit, view, sampler)._replace(noise=its_noise, **edges)
        return processor.render(
            pixels, layers, plan._replace(maps=sampler.carry_maps(plan.maps, processor)), view
        )
