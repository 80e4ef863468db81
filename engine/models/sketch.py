"""The small copy of a photo that every decision about tone and colour is made on."""

import numpy as np

from engine.core.arrays import Array, as_planes, namespace, pooled, to_device
from engine.core.colour import through_film, to_working
from engine.core.film import FILM
from engine.core.ops import NUMPY, ops_for
from engine.core.photo import Encoding
from engine.models.small_copies import SMALL, brightest, pivot_of, without_lamps

SKETCH_SIZE = 3 * SMALL  # fine enough to keep a night scene's lamps


def working_colour(pixels: Array, encoding: Encoding | None) -> Array:
    """Stored (B, H, W, 3) pixels to (B, 3, H, W)."""
    stored = as_planes(pixels)
    if encoding is None:
        return stored
    curve, matrix = encoding.decoding
    curve = None if curve is None else to_device(stored, curve)
    channels = list(stored.swapaxes(0, 1))
    colour = to_working(ops_for(stored), channels, curve, matrix.tolist(), encoding.scene_linear)
    return namespace(stored).stack(colour, 1)


class Sketch:
    def __init__(self, pixels: np.ndarray, encoding: Encoding | None, hides_lamps: bool = False) -> None:
        """`pixels` is the photo squeezed to a square of SKETCH_SIZE."""
        self.scene_linear = encoding is not None and encoding.scene_linear
        self.detailed = working = working_colour(pixels[None], encoding)
        self.working = pooled(working, SKETCH_SIZE // SMALL)
        self.lampless = without_lamps(self.working) if hides_lamps else self.working
        self.pivot = pivot_of(self.lampless)
        self.shown, self.room = self.show(self.working), self.show(self.lampless)  # IllumFlow sees the latter
        self.highlight = np.quantile(brightest(working), 0.999)  # in working colour

    def show(self, working: np.ndarray) -> np.ndarray:
        return (through_film(NUMPY, [working], FILM)[0] if self.scene_linear else working).clip(0, 1)
