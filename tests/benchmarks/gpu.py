"""Checks a GPU against torch on the CPU, and times it. It needs only torch, numpy and the weights:

python -m tests.benchmarks.gpu [--device cuda|mps|cpu] [--quick]
"""

import argparse
import json
import sys
import time
from functools import cache

import numpy as np

from assets import WEIGHTS
from engine.adjust.edit import Edit
from engine.backends.networks import WeightSource
from engine.core.photo import Photo
from engine.develop.development import Development
from engine.develop.device_choice import through_torch, torch_device
from engine.develop.gpu_trial import LEAST_PSNR, agreement, scene

FLOATS = {"F16": "<f2", "F32": "<f4"}


@cache
def weights(name):
    """A safetensors file of floats, read without that library."""
    content = (WEIGHTS / f"{name}.safetensors").read_bytes()
    end = 8 + int.from_bytes(content[:8], "little")
    entries = {key: entry for key, entry in json.loads(content[8:end]).items() if "shape" in entry}
    return {
        key: np.frombuffer(content[end:][slice(*entry["data_offsets"])], FLOATS[entry["dtype"]]).reshape(
            entry["shape"]
        )
        for key, entry in entries.items()
    }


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
        through_torch(one, WeightSource(weights, weights)) for one in (torch_device(args.device), "cpu")
    )
    print(device.name)
    scores = dict(agreement(device, reference))
    for name, psnr in scores.items():
        print(f"{name:<44}{psnr:8.1f} dB")
    times(device, *((16, 1) if args.quick else (1, 7)))
    passed = min(scores.values()) >= LEAST_PSNR and not device.fallback.done()
    print(f"{device.name}: {'agrees with' if passed else 'DIFFERS from'} the CPU")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
