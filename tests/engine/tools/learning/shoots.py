"""Seeded folders of originals and exports."""

import cv2
import numpy as np

from tests.engine.tools.learning.looks import finished
from tests.support.pictures import write_picture


def original(seed, size=(144, 96)):
    """Coloured patches with some texture, at an exposure of its own."""
    rng = np.random.default_rng(seed)
    patches = 0.6 * rng.random((4, 6, 1)) + 0.3 * rng.random((4, 6, 3))
    texture = cv2.resize(rng.random((16, 24)), size, interpolation=cv2.INTER_CUBIC)[..., None]
    picture = cv2.resize(patches, size) + 0.15 * texture
    return (255 * (picture * rng.uniform(0.6, 1)).clip(0, 1)).astype(np.uint8)


def write_shoot(home, look, count):
    for seed in range(count):
        write_picture(home / "before" / f"{seed}.png", original(seed))
        write_picture(home / "after" / f"{seed}.png", finished(original(seed), look))
    return home / "before", home / "after"
