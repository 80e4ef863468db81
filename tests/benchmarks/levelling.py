"""How well automatic level undoes a known tilt: `python -m tests.benchmarks.levelling PHOTO...`."""

import sys
from pathlib import Path

import numpy as np

from engine.adjust.edit import Edit
from engine.core.photo import Photo
from engine.files.read import read_preview
from engine.tools.levelling.level import EDGE, auto_level
from tests.support.lines import askew


def main(paths):
    """A real photo has a tilt of its own, so each is levelled both as it is and tilted."""
    random, errors, answers = np.random.default_rng(0), [], 0
    for path in paths:
        pixels, tilt = read_preview(path, EDGE), random.uniform(1.5, 8) * random.choice([-1, 1])
        plain, tilted = (auto_level(Photo(one), Edit()) for one in (pixels, askew(pixels, straighten=tilt)))
        answers += bool(tilted)
        if plain and tilted:
            errors.append(abs(tilted["straighten"] + tilt - plain["straighten"]))
    print(f"Lines found in {answers} of {len(paths)} tilted photos, and in {len(errors)} both ways")
    print(f"Median error {np.median(errors):.2f}°, and {np.less(errors, 0.5).sum()} within 0.5°")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
