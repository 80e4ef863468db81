"""One photo's noise: how much there is, and, tile by tile, what it is."""

import threading
from collections import defaultdict
from itertools import product

import numpy as np

from engine.backends.processor import Processor
from engine.core.arrays import Array, astype, namespace, on_host
from engine.core.photo import Encoding
from engine.core.threads import core_count
from engine.core.view import Region
from engine.models.looks import LOOKS
from engine.models.network import STRIDE, Network
from engine.models.sketch import working_colour
from engine.models.small_copies import SMALL, colourfulness
from engine.render.plan import NOISE_SCALE

REACH = 56  # pixels farther away than this have no visible effect on its result
TILE = 640  # a multiple of the stride, so that every tile meets the network as the whole photo would
SAMPLE, SAMPLES_ACROSS = 64, 5
FINER_GRAIN = (4e6, 16e6)  # pixels. Between these, more goes unseen, as each pixel's side halves
DEEP_GAIN = 2.0  # a photo that is brightened this much needs the larger CRFR
_TILES_AT_ONCE = threading.Semaphore(min(core_count(), 16))  # of all photos together, since each takes 100 MB


def auto_strength(level: float, gain: float, usual_gain: float, pixel_count: int, look: int) -> float:
    """Leaves the same faint grain at every gain, so no pixel moves against the slider as this changes."""
    unseen = float(np.interp(pixel_count**0.5, np.sqrt(FINER_GRAIN), LOOKS[look].unseen_noise)) / 255
    left = unseen * min(unseen / max(level * usual_gain, 1e-6), 1) ** LOOKS[look].noise_knee
    return max(1 - left / max(level * gain, 1e-6), 0.0)


class Noise:
    def __init__(self, pixels: Array, encoding: Encoding | None, processor: Processor, crfr: Network) -> None:
        self._pixels, self._encoding, self._processor, self._crfr = pixels, encoding, processor, crfr
        self.values: Array = None  # (H, W, 3) int16, and zero where `cover` has not been
        self._done: set[tuple[int, int]] = set()
        self._working: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)
        # Of single pixels, so that coloured noise on a grey scene counts.
        down, across = (slice(None, None, side // SMALL + 1) for side in pixels.shape[:2])
        self._in_colour = [colourfulness(working_colour(on_host(pixels[None, down, across]), encoding))]
        self.level = self._measure()

    @property
    def nbytes(self) -> int:
        return 0 if self.values is None else self.values.nbytes

    def covers(self, region: Region) -> bool:
        return self._done.issuperset(self._tiles(region))

    def cover(self, region: Region) -> None:
        with self._working["values"]:
            if self.values is None:
                xp = namespace(self._pixels)
                self.values = xp.zeros(self._pixels.shape, dtype=xp.int16, device=self._pixels.device)
        missing = [tile for tile in self._tiles(region) if tile not in self._done]
        self._processor.each(self._cover_tile, missing)

    def _measure(self) -> float:
        """Its typical deviation in working colour, from a few patches spread over the photo."""
        tops, lefts = (
            np.unique(np.linspace(0, max(side - SAMPLE, 0), 2 * SAMPLES_ACROSS + 1)[1::2].astype(int))
            for side in self._pixels.shape[:2]
        )
        patches = [self._pixels[y : y + SAMPLE, x : x + SAMPLE] for y, x in product(tops, lefts)]
        noise = self._find(namespace(self._pixels).stack(patches))
        return float(np.median(on_host((noise**2).mean(axis=(1, 2, 3)))) ** 0.5)

    def _tiles(self, region: Region) -> list[tuple[int, int]]:
        x, y, width, height = region
        return list(product(range(y - y % TILE, y + height, TILE), range(x - x % TILE, x + width, TILE)))

    def _cover_tile(self, tile: tuple[int, int]) -> None:
        with self._working[tile], _TILES_AT_ONCE:
            if tile in self._done:
                return
            side = TILE
            while side**2 > self._processor.tile_pixels:  # for a GPU short of memory
                side //= 2
            ends = np.minimum(np.add(tile, TILE), self._pixels.shape[:2])
            for top, left in product(*map(range, tile, ends, (side, side))):
                self._fill(top, left, side)
            self._done.add(tile)

    def _fill(self, top: int, left: int, side: int) -> None:
        above, before = min(top, REACH), min(left, REACH)
        patch = self._pixels[None, top - above : top + side + REACH, left - before : left + side + REACH]
        inner = self._find(patch)[0, :, above : above + side, before : before + side]
        for channel, plane in enumerate(inner):
            stored = astype((plane * NOISE_SCALE).round().clip(-32768, 32767), "int16")
            self.values[top : top + side, left : left + side, channel] = stored

    def _find(self, pixels: Array) -> Array:
        """(B, H, W, 3) to (B, 3, H, W)."""
        height, width = pixels.shape[1:3]
        if height % STRIDE or width % STRIDE:
            rows, columns = (np.arange(side + -side % STRIDE).clip(max=side - 1) for side in (height, width))
            pixels = pixels[:, rows][:, :, columns]
        return self._crfr(working_colour(pixels, self._encoding), self._in_colour)[0][..., :height, :width]
