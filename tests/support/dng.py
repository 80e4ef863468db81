"""Synthetic DNGs, from a camera whose sensor has sRGB's primaries."""

from unittest import mock

import numpy as np
import tifffile

from engine.core.film import film_inverse
from engine.files.raw.levels import USUAL_WHITE
from engine.files.read import open_photo
from tests.support.pictures import TAKEN

BAYER = np.array([[0, 1], [1, 2]])
X_TRANS = np.array(
    [
        [1, 1, 0, 1, 1, 2],
        [1, 1, 2, 1, 1, 0],
        [2, 0, 1, 0, 2, 1],
        [1, 1, 2, 1, 1, 0],
        [1, 1, 0, 1, 1, 2],
        [0, 2, 1, 2, 0, 1],
    ]
)
PHASES = {"RGGB": BAYER, "GRBG": BAYER[:, ::-1], "GBRG": BAYER[::-1], "BGGR": 2 - BAYER}
BLACK, WHITE = 512, 16383
NEUTRAL_COUNTS = np.array([0.5, 1.0, 0.7])  # how the sensor sees grey
_XYZ_TO_SRGB = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]])


def rationals(code, values, kind="2I"):
    return (
        code,
        kind,
        np.size(values),
        [n for value in np.ravel(values) for n in (round(value * 10_000), 10_000)],
    )


USUAL_BASELINE = rationals(50730, 0.25, "2i")


def grey(level, width=96, height=72):
    return np.full((height, width, 3), level, float)


def write_dng(
    path,
    light=None,
    *,
    mosaic=BAYER,
    camera=("Acme", "One"),
    taken=TAKEN,
    clips_at=WHITE,
    black=BLACK,
    tags=(),
):
    """`light` is (H, W, 3) in which 1 is the white level, or (H, W) for a monochrome sensor.

    A `mosaic` of None writes all three colours at every pixel. `black` may be a repeating pattern.
    `tags` are tifffile's extra tags.
    """
    light = grey(0.1) if light is None else light
    height, width = light.shape[:2]
    black = np.atleast_2d(black)
    extra = [
        (271, "s", 0, camera[0]),
        (272, "s", 0, camera[1]),
        (36867, "s", 0, taken),
        (50706, "B", 4, (1, 4, 0, 0)),
        (50713, "H", 2, black.shape),
        (50714, "H", black.size, black.ravel().tolist()),
        (50717, "H", 1, WHITE),
        *tags,
    ]
    if light.ndim == 3:
        extra += [rationals(50721, NEUTRAL_COUNTS[:, None] * _XYZ_TO_SRGB, "2i"), (50778, "H", 1, 21)]
        extra += [rationals(50728, NEUTRAL_COUNTS)]
    is_mosaic = light.ndim == 3 and mosaic is not None
    if is_mosaic:
        colours = mosaic[np.ix_(np.arange(height) % len(mosaic), np.arange(width) % len(mosaic))]
        light = np.take_along_axis(light, colours[..., None], 2)[..., 0] * NEUTRAL_COUNTS[colours]
        extra += [(33421, "H", 2, mosaic.shape), (33422, "B", mosaic.size, mosaic.ravel().tolist())]
    elif light.ndim == 3:
        light = light * NEUTRAL_COUNTS
    floor = black[np.ix_(np.arange(height) % len(black), np.arange(width) % black.shape[1])]
    floor = floor.reshape(floor.shape + (1,) * (light.ndim - 2))
    counts = (floor + light * (WHITE - black.min())).clip(0, clips_at).round().astype(np.uint16)
    path.parent.mkdir(parents=True, exist_ok=True)
    photometric = "rgb" if counts.ndim == 3 else "minisblack"
    tifffile.imwrite(path, counts, photometric=photometric, extratags=extra, metadata=None, software="test")
    with tifffile.TiffFile(path, mode="r+b") as file:
        file.pages.first.tags["PhotometricInterpretation"].overwrite(32803 if is_mosaic else 34892)
    return path


def write_picture_as_dng(path, picture, *, tags=(), **options):
    """A Bayer DNG whose base rendering is this 8-bit sRGB picture, up to where its sensor clips."""
    light = np.minimum(film_inverse(np.arange(256) / 255) / USUAL_WHITE, 1).astype(np.float32)
    return write_dng(path, light[picture], tags=[USUAL_BASELINE, *tags], **options)


def by_libraw(path, **options):
    """The photo as it would be if the kernel had declined it."""
    with mock.patch("engine.files.raw.decoder.bayer_mosaic", return_value=None):
        return open_photo(path).decode(**options)
