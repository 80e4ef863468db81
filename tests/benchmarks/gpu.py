"""Checks a GPU against torch on the CPU, and times it. It needs only torch, numpy and the weights:

python -m tests.benchmarks.gpu [--device cuda|mps|cpu] [--quick]
"""

import argparse
import json
import sys
import time
from functools import cache

import numpy as np
import torch

from assets import WEIGHTS
from engine.development import Development
from engine.device import Device
from engine.edit import Edit
from engine.models import Library
from engine.photo import CURVE_POINTS, Encoding, Photo
from engine.processors.choice import torch_device
from engine.processors.gpu import Gpu

LEAST_PSNR = 45


@cache
def weights(name):
    """A safetensors file of float32, read without that library."""
    content = (WEIGHTS / f"{name}.safetensors").read_bytes()
    end = 8 + int.from_bytes(content[:8], "little")
    entries = {key: entry for key, entry in json.loads(content[8:end]).items() if "shape" in entry}
    return {
        key: np.frombuffer(content[end:][slice(*entry["data_offsets"])], "<f4").reshape(entry["shape"])
        for key, entry in entries.items()
    }


def scene(width, height, gain=1.0, noise=0.0):
    y, x = np.ogrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    waves = [
        np.float32(0.2 * np.sin(n * 9 * x)) + np.float32(0.2 * np.cos(n * 7 * y)) + 0.5 for n in (1, 2, 3)
    ]
    grain = np.random.default_rng(0).standard_normal((height, width, 3), np.float32)
    return (255 * gain * np.dstack(waves) + noise * grain).clip(0, 255).astype(np.uint8)


def pictures(device):
    plain, raw = scene(300, 200), Encoding(4 * np.linspace(0, 1, CURVE_POINTS), np.eye(3), scene_linear=True)
    cases = {
        "defaults": (Photo(plain), Edit(), {}),
        "noisy": (Photo(scene(300, 200, noise=9)), Edit(), {}),
        "dark, shrunk": (Photo(scene(300, 200, 0.1, 2)), Edit(), {"long_edge": 170}),
        "straightened, fused": (Photo(plain), Edit(t=-0.5, straighten=5, fusion=1), {}),
        "RAW, 16 bits": (Photo(plain * np.uint16(200), raw), Edit(t=0.5), {"bits": 16}),
    }
    made = {
        name: Development(photo, device).finish(edit, **how) for name, (photo, edit, how) in cases.items()
    }
    return made | {"bracket": device.fuse([scene(300, 200, gain) for gain in (0.4, 1, 1.6)])}


def agrees(device, reference):
    worst = np.inf
    for (name, ours), theirs in zip(pictures(device).items(), pictures(reference).values(), strict=True):
        error = np.mean(((ours.astype(float) - theirs) / np.iinfo(ours.dtype).max) ** 2)
        worst = min(worst, psnr := -10 * np.log10(max(error, 1e-10)))
        print(f"{name:<44}{psnr:8.1f} dB")
    return worst >= LEAST_PSNR


def times(device, scale, runs):
    """Each job ends with its picture in the host's memory, so nothing is still running."""
    sizes = ((1920, 1080), (6000, 4000), (600, 400))
    hd, large, small = (scene(width // scale, height // scale) for width, height in sizes)
    opened, dark = Development(Photo(large), device), Photo(small // 10)

    def exposures():
        development = Development(dark, device)
        return [development.render(Edit(t=t, amount=0)) for t in np.linspace(-1, 2, 50)]

    jobs = {
        "upload, analysis and render, 1920x1080": lambda: Development(Photo(hd), device).render(Edit()),
        "render, 24 MP": lambda: opened.render(Edit(t=0.5, denoise=0)),
        "upload, denoising and render, 24 MP": lambda: Development(Photo(large), device).render(
            Edit(denoise=1)
        ),
        "50 exposures, 600x400": exposures,
        "fusing three, 24 MP": lambda: device.fuse([large] * 3),
    }
    for name, job in jobs.items():
        taken = []
        for _ in range(runs + 1):
            started = time.perf_counter()
            job()
            taken.append(time.perf_counter() - started)
        print(
            f"{name:<44}{1000 * np.median(taken[1:]):8.1f} ms" + f", at 1/{scale} of each side" * (scale > 1)
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("auto", "cuda", "mps", "cpu"), default="auto")
    parser.add_argument("--quick", action="store_true", help="time small pictures, once")
    args = parser.parse_args()
    device, reference = (
        Device(Gpu(one), Library(weights, weights))
        for one in (torch_device(args.device), torch.device("cpu"))
    )
    print(device.name)
    passed = agrees(device, reference)
    times(device, *((16, 1) if args.quick else (1, 7)))
    print(f"{device.name}: {'agrees with' if passed else 'DIFFERS from'} the CPU")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
