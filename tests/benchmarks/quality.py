"""The checks of the shipped weights that `flowlight evaluate` has no pairs for.

python -m tests.benchmarks.quality noise|slider|stability FOLDER...
"""

import argparse
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from skimage.color import deltaE_ciede2000, rgb2lab

from engine.adjust.edit import Edit
from engine.core.photo import Photo
from engine.core.view import fit_within
from engine.develop.developer import Developer
from engine.training.folders import photos_in, read_picture
from tests.support.brackets import stops

FULL_WELLS = {"light": 1500, "medium": 400, "heavy": 100}  # electrons at white


def exposed(pixels, change):
    linear = np.maximum(change((pixels / 255) ** 2.2), 0)
    return (255 * linear ** (1 / 2.2)).round().clip(0, 255).astype(np.uint8)


def with_sensor_noise(clean, full_well):
    """Shot noise and 1.5 electrons of read noise, slightly smeared. Training does not use this model."""
    rng = np.random.default_rng(0)

    def capture(light):
        grain = rng.poisson(light * full_well) + rng.normal(0, 1.5, light.shape) - light * full_well
        return light + cv2.GaussianBlur(grain, (0, 0), 0.45) / full_well

    return exposed(clean, capture)


def noise(developer, clean):
    def score(pixels):
        return min(cv2.PSNR(developer.develop(Photo(pixels), Edit(t=0, amount=0)), clean), 99)

    noisy = {name: with_sensor_noise(clean, full_well) for name, full_well in FULL_WELLS.items()}
    gains = {f"gain, {name}": score(pixels) - cv2.PSNR(pixels, clean) for name, pixels in noisy.items()}
    return {"clean": score(clean), **gains}


def slider(developer, pixels):
    opened, size = developer.open(Photo(pixels)), fit_within(pixels.shape[1::-1], 800)
    figures = {}
    for amount in (0, 1):
        frames = [opened.render(Edit(t=t, amount=amount), size=size) for t in np.linspace(-2, 2, 17)]
        luma = np.float32(frames) @ np.float32([0.2126, 0.7152, 0.0722])
        figures[f"largest fall, amount {amount}"] = (np.maximum.accumulate(luma) - luma).max()
        figures[f"mean level at t = 2, amount {amount}"] = luma[-1].mean()  # near 255, a unit may fall short
        for start, pair in enumerate(pairwise(frames[::4]), -2):
            figures[f"stops from {start}, amount {amount}"] = stops(*pair)
    return figures


def stability(developer, pixels):
    def developed(picture):
        return rgb2lab(developer.develop(Photo(np.ascontiguousarray(picture)), Edit(denoise=0)))

    pixels = cv2.resize(pixels, fit_within(pixels.shape[1::-1], 600), interpolation=cv2.INTER_AREA)
    whole, crop = developed(pixels), np.s_[len(pixels) // 20 :, pixels.shape[1] // 20 :]
    darker = exposed(pixels, lambda light: light * 2 ** (-1 / 3))
    return {
        "dE2000, 5% crop": deltaE_ciede2000(whole[crop], developed(pixels[crop])).mean(),
        "dE2000, a third of a stop": deltaE_ciede2000(whole, developed(darker)).mean(),
        "dE2000 of those inputs": deltaE_ciede2000(rgb2lab(pixels), rgb2lab(darker)).mean(),
    }


def main():
    checks = {check.__name__: check for check in (noise, slider, stability)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    developer = Developer()
    paths = [path for folder in args.folders for path in photos_in(folder)]
    rows = [checks[args.check](developer, read_picture(path)) for path in paths]
    for name in rows[0]:
        values = np.array([row[name] for row in rows])
        low, high = (f"{values[i]:.2f} ({paths[i].name})" for i in (values.argmin(), values.argmax()))
        print(f"{name}: mean {values.mean():.2f}, from {low} to {high}")


if __name__ == "__main__":
    main()
