"""The processor time of a slider's frame, with no finishing control in use and with all of them.

python -m tests.benchmarks.frame
"""

import time
from dataclasses import replace

import numpy as np

from engine.adjust.edit import RANGES, Edit
from engine.core.photo import Photo
from engine.develop.developer import Developer
from tests.benchmarks.photos import picture
from tests.engine.pictures import as_raw
from tests.support.finishing import FINISHED

MOVES = 30
VIEWS = {"fit": {"size": (1620, 1080)}, "100%": {"region": (2000, 1500, 1920, 1080)}}
SLIDERS = ("t", "vibrance", "clarity", "sharpen", "sharpen_radius", "vignette", "grain", "grain_size")


def milliseconds(development, edit, view):
    started = time.process_time()
    development.render(edit, **view)
    return 1000 * (time.process_time() - started)


def main():
    pixels, developer = picture(), Developer("cpu")
    print(f"| Photo | None in use: t, ms | All in use, times that: {' | '.join(SLIDERS)} |")
    print("|---" * (2 + len(SLIDERS)) + "|")
    for kind, photo in (("JPEG", Photo(pixels)), ("RAW", as_raw(pixels))):
        development = developer.open(photo)
        plain, finished = (replace(edit, t=0.3, denoise=0.0) for edit in (Edit(sharpen=0.0), FINISHED))
        for zoom, view in VIEWS.items():
            bases, ratios = [], []
            for name in SLIDERS:
                # By turns, so that a busy machine slows both alike.
                moves = zip(np.linspace(-2, 2, MOVES), np.linspace(*RANGES[name], MOVES), strict=True)
                pairs = [(replace(plain, t=t), replace(finished, **{name: value})) for t, value in moves]
                base, full = np.median(
                    [[milliseconds(development, e, view) for e in pair] for pair in pairs], 0
                )
                bases.append(base)
                ratios.append(f"{full / base:.2f}")
            print(f"| {kind} at {zoom} | {np.median(bases):.1f} | {' | '.join(ratios)} |", flush=True)


if __name__ == "__main__":
    main()
