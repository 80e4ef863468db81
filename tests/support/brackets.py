"""Brackets for tests and benchmarks: real ones, made-up ones, and ways to spoil them."""

from unittest.mock import patch

import cv2
import numpy as np

from engine.core.arrays import as_planes
from engine.core.spaces import linear_to_srgb, srgb_to_linear
from engine.develop.developer import Developer
from engine.export.bracket_jobs import middle_of
from engine.files.read import read_photo
from engine.fusion.steadying import steady
from engine.models.fmmef.fuser import Fuser
from engine.models.illumflow.stops import stops_between
from tests.support.pictures import CAMERA_TAGS, write_picture

fuse_pictures = Developer("cpu").device.fuse


def read_stack(folder, pattern="*"):
    """From dark to bright."""
    return sorted((read_photo(path).pixels for path in folder.glob(pattern)), key=np.mean)


def with_gain(pixels, ev):
    """Plain gain on linear light, clipped."""
    levels = linear_to_srgb((srgb_to_linear(np.arange(256) / 255) * 2.0**ev).clip(0, 1))
    return cv2.LUT(pixels, (255 * levels).round().astype(np.uint8))


def textured(width=160, height=120, seed=0):
    """Colour with corners at every scale, and another scene for every seed."""
    random = np.random.default_rng(seed)
    layers = [random.random((height // cell + 2, width // cell + 2, 1)) for cell in (4, 12, 30)]
    layers.append(random.random((3, 4, 3)))
    layers = [cv2.resize(layer, (width, height), interpolation=cv2.INTER_CUBIC) for layer in layers]
    return (60 * sum(map(np.atleast_3d, layers))).clip(0, 255).astype(np.uint8)


def write_bracket(folder, evs=(0, -2, 2), *, seed=0, first=0, second=0, suffix=".jpg", tags=None):
    """A second apart, and numbered from `first`. `second` is None for frames with no camera details."""
    paths = []
    for place, stop in enumerate(evs):
        stated = (
            {}
            if second is None
            else CAMERA_TAGS
            | {
                "Exif.Photo.DateTimeOriginal": "2024:05:01 10:{:02}:{:02}".format(
                    *divmod(second + place, 60)
                ),
                "Exif.Photo.ExposureTime": f"{round(100 * 2**stop)}/10000",
            }
        )
        path = folder / f"{first + place:02}{suffix}"
        paths.append(write_picture(path, with_gain(textured(seed=seed), stop), stated | (tags or {})))
    return paths


def shaken(pixels, across, down, degrees=0.0):
    height, width = pixels.shape[:2]
    motion = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    motion[:, 2] += across, down
    return cv2.warpAffine(
        pixels, motion, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
    )


def plain_fmmef(frames):
    """The paper's, with no roll-off."""
    with patch("engine.models.fmmef.stencils.roll_off", lambda _, value: value):
        return Fuser().fuse([frame / np.float32(255) for frame in frames])


def steadied(frames):
    frames = list(frames)
    steady(frames, middle_of(len(frames)))
    return fuse_pictures(frames)


def stops(before, after):
    return stops_between(as_planes(before), as_planes(after))


def unit(pixels):
    return pixels if pixels.dtype.kind == "f" else pixels / np.iinfo(pixels.dtype).max


def psnr(first, second):
    """Of pictures of any depth; 99 where they are the same."""
    return min(-10 * np.log10(np.mean((unit(first) - unit(second)) ** 2) + 1e-20), 99)


def sharpness(pixels):
    return cv2.Laplacian(unit(pixels).mean(2), -1).var()
