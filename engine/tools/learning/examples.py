"""One pair of files, read small and reduced to what learning needs."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from engine.adjust.edit import NEUTRAL, Edit
from engine.backends.cpu.processor import Cpu
from engine.core.errors import PhotoError
from engine.core.photo import Photo
from engine.core.view import fit_within
from engine.develop.developer import Developer
from engine.develop.planes import Plane
from engine.files.raw.decoder import Raw
from engine.files.read import open_photo, reading
from engine.models.small_copies import SMALL
from engine.tools.learning.pairing import Pair
from engine.tools.learning.registration import MismatchError, register

EDGE = 512
_SHORTEST_SIDE = 32
_COLOURS = 2048
_UNSTYLED = Edit(amount=0.0, denoise=0.0)  # at the suggested t, which is what a style is given


@dataclass(frozen=True, eq=False)
class Example:
    pair: Pair
    photo: Photo  # the original, shrunk
    finished: np.ndarray  # the export laid over it, 8-bit sRGB
    small: np.ndarray  # what a style decides on, (3, SMALL, SMALL)
    before: np.ndarray  # colours that a style is given, (3, N), in no order
    after: np.ndarray  # and what they became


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
    before = _floats(development.render(_UNSTYLED, bits=16))
    after = register(before, export)
    small = _floats(development.render(_UNSTYLED, size=(SMALL, SMALL), bits=16)).transpose(2, 0, 1)
    chosen = _even_places(before)
    colours = (picture.reshape(-1, 3)[chosen].T for picture in (before, after))
    return Example(pair, photo, (255 * after + 0.5).astype(np.uint8), small, *colours)


def _even_places(picture: np.ndarray) -> np.ndarray:
    """Mostly away from edges, where sharpening, resizing and a slight shift outweigh a look."""
    contrast = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(2).ravel().astype(float)
    odds = 1 / (1 + (contrast / (np.median(contrast) + 0.02)) ** 2)
    return np.random.default_rng(0).choice(len(odds), _COLOURS, p=odds / odds.sum())


def _floats(picture: np.ndarray) -> np.ndarray:
    return picture.astype(np.float32) / 65535
