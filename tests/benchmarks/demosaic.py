"""The demosaic's PSNR beside that of LibRaw's AHD, on finished photos that were mosaicked.

python -m tests.benchmarks.demosaic FOLDER
"""

import argparse
import tempfile
from pathlib import Path

import cv2
import numpy as np

from engine.core.photo import Photo
from engine.files.read import read_photo
from tests.support.dng import NEUTRAL_COUNTS, PHASES, USUAL_BASELINE, by_libraw, write_dng

EXPOSURE = 0.5  # a photo's white, as a share of the sensor's
FULL_WELL, READ_NOISE = 2500, 2.5  # electrons
BORDER = 8


def encoded(light):
    light = light.clip(0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * cv2.pow(light, 1 / 2.4) - 0.055)


def shown(photo: Photo):
    return encoded(
        cv2.transform(
            photo.pixels.astype(np.float32), photo.encoding.matrix * photo.encoding.curve[-1] / 65535
        )
    )


def cases(path, rng):
    """Names, true light and captured light. Halving undoes JPEG's smoothing of colour, which flatters."""
    stored = np.arange(256) / 255
    table = np.where(stored <= 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)
    light = table.astype(np.float32)[cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)]
    half = cv2.resize(light, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    wells = FULL_WELL * EXPOSURE * NEUTRAL_COUNTS
    noise = rng.normal(size=light.shape) * np.sqrt(light * wells + READ_NOISE**2) / wells
    return [("clean", light, light), ("halved", half, half), ("noisy", light, light + noise)]


def scores(photo, truth):
    """PSNR of the whole picture, and of its border alone."""
    errors = (shown(photo) - truth) ** 2
    inner = errors[BORDER:-BORDER, BORDER:-BORDER]
    border = (errors.sum(dtype=float) - inner.sum(dtype=float)) / (errors.size - inner.size)
    return -10 * np.log10([errors.mean(dtype=float), border])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    rng, results = np.random.default_rng(0), {}
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(parser.parse_args().folder.iterdir()):
            for name, light, captured in cases(path, rng):
                truth = encoded(light)
                for phase in PHASES.values():
                    dng = write_dng(
                        Path(folder, "a.dng"), captured * EXPOSURE, mosaic=phase, tags=[USUAL_BASELINE]
                    )
                    results.setdefault(name, []).append(
                        [scores(read(dng), truth) for read in (by_libraw, read_photo)]
                    )
    print("| Photos | AHD | Flowlight | Border: AHD | Border: Flowlight | Better on | Least gain |")
    print("|---|---|---|---|---|---|---|")
    for name, rows in results.items():
        table = np.array(rows)
        means, gains = table.mean(0).T.ravel(), table[:, 1, 0] - table[:, 0, 0]
        cells = [
            name,
            *(f"{mean:.2f}" for mean in means),
            f"{(gains > 0).sum()} of {len(gains)}",
            f"{gains.min():+.2f}",
        ]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
