"""One photo's noise: how much there is, and, tile by tile, what it is."""

import threading
from functools import cached_property
from itertools import product

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from engine.illumflow.crfr import REACH, STRIDE
from engine.models import Models
from engine.photo import Photo
from engine.render.plan import NOISE_SCALE
from engine.render.view import Region
from engine.sketch import working_colour
from engine.thumbnails import SMALL, colourfulness

TILE = 640  # a multiple of CRFR's stride, so that every tile meets the network as the whole photo would
SAMPLE, SAMPLES_ACROSS = 64, 5
UNSEEN = 1.5 / 255  # noise weaker than this does not show


def auto_strength(level: float, gain: float, usual_gain: float) -> float:
    """Leaves the same faint grain at every gain, so no pixel moves against the slider as this changes."""
    left = UNSEEN * min(UNSEEN / max(level * usual_gain, 1e-6), 1)
    return max(1 - left / max(level * gain, 1e-6), 0.0)


class Noise:
    def __init__(self, photo: Photo, models: Models) -> None:
        self._photo, self._models = photo, models
        self._done: set[tuple[int, int]] = set()
        self._working = threading.Lock()

    @cached_property
    def level(self) -> float:
        """Its typical deviation in working colour, from a few patches spread over the photo."""
        height, width = self._photo.pixels.shape[:2]
        tops, lefts = (
            np.unique(np.linspace(0, max(side - SAMPLE, 0), 2 * SAMPLES_ACROSS + 1)[1::2].astype(int))
            for side in (height, width)
        )
        patches = [self._colour(np.s_[y : y + SAMPLE, x : x + SAMPLE]) for y, x in product(tops, lefts)]
        return float(self._find(torch.cat(patches)).square().mean((1, 2, 3)).sqrt().median())

    @cached_property
    def values(self) -> np.ndarray:
        """(H, W, 3) int16, and zero where `cover` has not been."""
        return np.zeros(self._photo.pixels.shape, np.int16)

    @property
    def nbytes(self) -> int:
        return self.values.nbytes if self._done else 0

    def covers(self, region: Region) -> bool:
        return self._done.issuperset(self._tiles(region))

    def cover(self, region: Region) -> None:
        for top, left in self._tiles(region):
            with self._working:
                if (top, left) not in self._done:
                    self._fill(top, left)
                    self._done.add((top, left))

    def _tiles(self, region: Region) -> list[tuple[int, int]]:
        x, y, width, height = region
        return list(product(range(y - y % TILE, y + height, TILE), range(x - x % TILE, x + width, TILE)))

    def _fill(self, top: int, left: int) -> None:
        above, beside = min(top, REACH), min(left, REACH)
        noise = self._find(
            self._colour(np.s_[top - above : top + TILE + REACH, left - beside : left + TILE + REACH])
        )
        inner = noise[0, :, above : above + TILE, beside : beside + TILE]
        stored = (inner * NOISE_SCALE).round().clamp(-32768, 32767).short()
        self.values[top : top + TILE, left : left + TILE] = stored.permute(1, 2, 0).cpu().numpy()

    def _colour(self, window: tuple[slice, slice]) -> Tensor:
        return working_colour(self._photo.pixels[window], self._photo.encoding, self._models.device)

    def _find(self, pictures: Tensor) -> Tensor:
        height, width = pictures.shape[2:]
        padded = F.pad(pictures, (0, -width % STRIDE, 0, -height % STRIDE), "replicate")
        noise = self._models.crfr.noise(padded)[..., :height, :width]
        noise = noise.mean(1, keepdim=True).lerp(noise, self._in_colour)
        return noise.clamp_max(pictures.clamp_min(0))  # a pixel left below black would darken as t rises

    @cached_property
    def _in_colour(self) -> Tensor:
        """Of single pixels, so that coloured noise on a grey scene counts."""
        down, across = (slice(None, None, side // SMALL + 1) for side in self._photo.pixels.shape[:2])
        return colourfulness(self._colour((down, across)))
