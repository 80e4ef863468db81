"""The files that are timed: scikit-image's sample photos, enlarged and tiled, under a sensor's noise."""

from functools import cache
from itertools import cycle, product

import cv2
import numpy as np
import PIL.Image
import pillow_heif
import tifffile
from skimage import data

from engine.core.spaces import ADOBE_RGB
from engine.files.formats.icc import profile_of
from tests.support.dng import write_picture_as_dng

SIZES = {1: (1224, 816), 24: (6000, 4000), 60: (9504, 6336), 200: (17320, 11547)}
CALM, NOISY = 2, 9  # deviations in 8-bit levels, at mid grey
_TILE = 800


@cache
def _tiles():
    photos = (data.astronaut(), data.coffee(), data.chelsea(), data.rocket(), data.immunohistochemistry())
    squares = [photo[: min(photo.shape[:2]), : min(photo.shape[:2])] for photo in photos]
    return [cv2.resize(square, (_TILE, _TILE), interpolation=cv2.INTER_LANCZOS4) for square in squares]


def picture(megapixels=24, noise=CALM, stops=0):
    (width, height), rng = SIZES[megapixels], np.random.default_rng(0)
    result, tiles = np.empty((height, width, 3), np.uint8), cycle(_tiles())
    for number, (top, left) in enumerate(product(range(0, height, _TILE), range(0, width, _TILE))):
        part = result[top : top + _TILE, left : left + _TILE]
        tile = np.rot90(next(tiles), number // 3)[: part.shape[0], : part.shape[1]] * np.float32(
            2 ** (stops / 2.2)
        )
        grain = rng.standard_normal(tile.shape, np.float32)
        part[:] = (tile + noise * np.sqrt(tile / 236 + 0.5) * grain + 0.5).clip(0, 255)
    return result


def jpeg(path, pixels, **options):
    PIL.Image.fromarray(pixels).save(path, "JPEG", quality=95, subsampling="4:2:2", **options)


def _frame(path, stops, second):
    exif = PIL.Image.Exif()
    exif[271], exif[272] = "Acme", "One"
    taken = f"2024:05:01 12:{second // 60:02}:{second % 60:02}"
    exif.get_ifd(0x8769).update(
        {36867: taken, 33434: 2.0**stops / 100, 33437: 8.0, 34855: 100, 37380: float(stops)}
    )
    jpeg(path, _exposure(stops), exif=exif)


_exposure = cache(lambda stops: picture(stops=stops))


def bracket(folder, number=0, stops=(-2, 0, 2)):
    paths = [folder / f"{number:02}-{n}.jpg" for n in range(len(stops))]
    for n, (path, stop) in enumerate(zip(paths, stops, strict=True)):
        _frame(path, stop, 60 * number + n)
    return paths


KINDS = {
    "jpeg": (".jpg", lambda path: jpeg(path, picture())),
    "raw": (".dng", lambda path: write_picture_as_dng(path, picture())),
    "noisy": (".jpg", lambda path: jpeg(path, picture(noise=NOISY))),
    "1mp": (".jpg", lambda path: jpeg(path, picture(1, noise=1))),
    "60mp": (".jpg", lambda path: jpeg(path, picture(60))),
    "200mp": (".jpg", lambda path: jpeg(path, picture(200))),
    "tiff": (".tif", lambda path: tifffile.imwrite(path, picture() * np.uint16(257), photometric="rgb")),
    "heic": (
        ".heic",
        lambda path: pillow_heif.from_pillow(PIL.Image.fromarray(picture())).save(
            path, quality=50, tile_size=512, enc_params={"preset": "ultrafast"}
        ),
    ),
    "adobe": (".jpg", lambda path: jpeg(path, picture(), icc_profile=profile_of(ADOBE_RGB))),
}


def photo(kind, home):
    """Made once in each home."""
    suffix, write = KINDS[kind]
    if not (path := home / f"{kind}{suffix}").exists():
        write(path)
    return path


def linked(path, folder, count):
    folder.mkdir()
    for number in range(count):
        (folder / f"{number:04}{path.suffix}").hardlink_to(path)
    return folder
