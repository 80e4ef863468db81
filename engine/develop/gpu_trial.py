"""Small pictures that show whether a GPU works: between them they take every network and every pass."""

from collections.abc import Iterator

import numpy as np

from engine.adjust.edit import Edit
from engine.backends.device import Device
from engine.core.photo import CURVE_POINTS, Encoding, Photo
from engine.develop.development import Development

LEAST_PSNR = 45
_SIZE = 96, 64


def passes_trial(device: Device, reference: Device) -> bool:
    """A device that fell back on the way has dealt with its GPU already."""
    return all(device.fallback.done() or psnr >= LEAST_PSNR for _, psnr in agreement(device, reference))


def agreement(device: Device, reference: Device) -> Iterator[tuple[str, float]]:
    """Each picture's name, and its PSNR against the reference's."""
    for (name, ours), (_, theirs) in zip(_pictures(device), _pictures(reference), strict=True):
        error = np.mean(((ours.astype(float) - theirs) / np.iinfo(ours.dtype).max) ** 2)
        yield name, -10 * np.log10(max(error, 1e-10))


def scene(width: int, height: int, gain: float = 1.0, noise: float = 0.0) -> np.ndarray:
    y, x = np.linspace(0, 1, height, dtype=np.float32)[:, None], np.linspace(0, 1, width, dtype=np.float32)
    waves = [0.2 * np.sin(n * 9 * x) + 0.2 * np.cos(n * 7 * y) + 0.5 for n in (1, 2, 3)]
    grain = np.random.default_rng(0).standard_normal((height, width, 3), np.float32)
    return (255 * gain * np.dstack(waves) + noise * grain).clip(0, 255).astype(np.uint8)


def _pictures(device: Device) -> Iterator[tuple[str, np.ndarray]]:
    dark = Development(Photo(scene(*_SIZE, gain=0.1, noise=2)), device)
    yield "dark, denoised and shrunk", dark.finish(Edit(denoise=1), long_edge=60)
    linear = Encoding(2 * np.linspace(0, 1, CURVE_POINTS), np.eye(3), scene_linear=True)
    raw = Development(Photo(scene(*_SIZE, noise=9) * np.uint16(200), linear), device)
    yield "RAW, straightened, in 16 bits", raw.finish(Edit(t=0.5, denoise=1, straighten=5), bits=16)
    finished = Edit(
        t=-0.5, fusion=1, blacks=-0.3, mono=0.5, clarity=0.5, sharpen=0.5, vignette=-0.5, grain=0.5
    )
    yield "darkened, fused and finished", Development(Photo(scene(*_SIZE)), device).finish(finished)
    yield "bracket", device.fuse([scene(*_SIZE, gain) for gain in (0.4, 1, 1.6)])
