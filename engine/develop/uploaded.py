"""One photo on one processor: uploaded once, with its scaled copies and its noise."""

import threading

import numpy as np

from engine.backends.device import LoadedProcessor
from engine.core.arrays import on_host
from engine.core.photo import Photo
from engine.core.view import Size, View
from engine.develop.denoising import Noise
from engine.develop.planes import Plane
from engine.develop.sampling import Sampler
from engine.models.network import Network
from engine.render.plan import Plan


class UploadedPhoto:
    def __init__(self, photo: Photo, loaded: LoadedProcessor) -> None:
        self.loaded, self._photo = loaded, photo
        self._pixels = Plane(loaded.processor.upload(photo.pixels), loaded.processor, is_photo=True)
        self._noise: Noise | None = None
        self._denoiser: Network | None = None
        self._noise_plane: Plane | None = None
        self._measuring = threading.Lock()

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self._pixels, self._noise, self._noise_plane) if part)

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

    def render(self, plan: Plan, view: View, sampler: Sampler, noise: Noise | None) -> np.ndarray:
        processor, grain = self.loaded.processor, None
        if noise:
            noise.cover(sampler.footprint)
            if not (plane := self._noise_plane) or plane.values is not noise.values:
                self._noise_plane = plane = Plane(noise.values, processor)
            grain = plane.sample(sampler)
        plan = plan._replace(maps=sampler.carry_maps(plan.maps, processor))
        return processor.render(self._pixels.sample(sampler), grain, plan, view)
