"""One pair of files, read small and reduced to what learning needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from engine.adjust.edit import NEUTRAL, Edit
from engine.backends.cpu.processor import Cpu
from engine.core.errors import PhotoError
from engine.core.photo import Photo
from engine.core.view import fit_within
from engine.develop.developer import Developer
from engine.develop.development import Development
from engine.develop.planes import Plane
from engine.files.raw.decoder import Raw
from engine.files.read import open_photo, reading
from engine.models.small_copies import SMALL
from engine.tools.learning.pairing import Pair
from engine.tools.learning.registration import MismatchError, register

EDGE = 512
_SHORTEST_SIDE = 32
_COLOURS = 2048
_PROBE = 256  # the side of the picture that colours are taken from


@dataclass(frozen=True, eq=False)
class Example:
    pair: Pair
    development: Development  # of the original, shrunk
    finished: np.ndarray  # the export laid over it, 8-bit sRGB
    places: np.ndarray  # of the colours that are compared, in no order
    after: np.ndarray  # what they became, (3, N)

    def before(self, ignored: Sequence[float]) -> np.ndarray:
        """The colours that a style is given, if it ignores so much of the meter: (3, N)."""
        return _floats(self._metered(ignored, _PROBE).reshape(-1, 3)[self.places].T)

    def small(self, ignored: Sequence[float]) -> np.ndarray:
        """What it then decides on, (3, SMALL, SMALL)."""
        return _floats(self._metered(ignored, SMALL).transpose(2, 0, 1))

    def _metered(self, ignored: Sequence[float], side: int) -> np.ndarray:
        edit = replace(NEUTRAL, **self.development.reading(Edit()).less(ignored).settings)
        return self.development.render(edit, size=(side, side), bits=16)


def read_example(pair: Pair, developer: Developer) -> Example:
    """Raises `PhotoError`, whose message says which of the two is at fault."""
    export = _read(pair.export, "export")
    finished = _floats(developer.open(export).render(NEUTRAL, bits=16))
    original = _read(pair.original, "original")
    try:
        return _example(pair, original, finished, developer)
    except MismatchError:
        if not original.scene_linear:
            raise
    # A RAW at half size lacks the crop that its camera asks for.
    return _example(pair, _read(pair.original, "original", quickly=False), finished, developer)


def _read(path: Path, role: str, *, quickly: bool = True) -> Photo:
    try:
        with reading():
            decoder = open_photo(path)
            if isinstance(decoder, Raw):  # its draft would be the camera's JPEG
                photo = decoder.decode(half_size=quickly and max(decoder.size) >= 4 * EDGE)
            else:
                photo = decoder.draft(EDGE)
    except PhotoError as error:
        raise PhotoError(f"the {role} cannot be used: {error}") from error
    size = fit_within(photo.size, EDGE)
    if min(size) < _SHORTEST_SIDE:
        raise PhotoError(f"the {role} is too small or too narrow")
    return Photo(Plane(photo.pixels, Cpu(), is_photo=True).shrunk(size), photo.encoding)


def _example(pair: Pair, photo: Photo, export: np.ndarray, developer: Developer) -> Example:
    development = developer.open(photo)
    lit = replace(NEUTRAL, t=None)
    after = register(_floats(development.render(lit, bits=16)), export)
    places = _even_places(_floats(development.render(lit, size=(_PROBE, _PROBE), bits=16)))
    colours = cv2.resize(after, (_PROBE, _PROBE), interpolation=cv2.INTER_AREA).reshape(-1, 3)[places].T
    return Example(pair, development, (255 * after + 0.5).astype(np.uint8), places, colours)


def _even_places(picture: np.ndarray) -> np.ndarray:
    """Mostly away from edges, where sharpening, resizing and a slight shift outweigh a look."""
    contrast = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(2).ravel().astype(float)
    odds = 1 / (1 + (contrast / (np.median(contrast) + 0.02)) ** 2)
    return np.random.default_rng(0).choice(len(odds), _COLOURS, p=odds / odds.sum())


def _floats(picture: np.ndarray) -> np.ndarray:
    return picture.astype(np.float32) / 65535
