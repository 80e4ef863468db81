"""What the meter is shown of a photo, and what it is told of its tones."""

import numpy as np

from engine.core.arrays import Array, namespace, to_device
from engine.models.small_copies import brightest, luma, ordered, to_grid

VIEW = 128  # the side of the picture that it sees
_SHARES = np.array([0.002, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99])
FILE_FACT_COUNT = 3  # the brightest light as shown and as stored, and whether that is a scene's own
STATISTIC_COUNT = 7 * len(_SHARES) + 2 + FILE_FACT_COUNT


def statistics_of(small: Array, file_facts: Array) -> Array:
    """(B, STATISTIC_COUNT), as logarithms, in which a change of exposure is the same step in each."""
    xp, light = namespace(small), brightest(small)
    hues = (
        0.3 * ((small[:, ::2] + 0.04) / (small[:, 1:2] + 0.04)) ** 3
    )  # raised, since a cast is a small change
    tones = ordered(xp.concatenate([small, light, luma(small), hues.clip(max=10)], 1))
    quantiles = tones[..., (_SHARES * (tones.shape[2] - 1)).round().astype(int).tolist()]
    # The typical change from place to place tells a dark room from an empty sky.
    levels = xp.log(to_grid(light) + 0.02)
    corner = levels[..., 1:, 1:]
    changes = ordered(abs(corner - levels[..., :-1, 1:]) + abs(corner - levels[..., 1:, :-1]))
    others = [light.mean(axis=(2, 3)), changes[..., changes.shape[2] // 2], to_device(small, file_facts)]
    return xp.log(xp.concatenate([quantiles.reshape(len(small), -1), *others], 1).clip(0) + 0.02) + 1.2


def floor_of(statistics: Array) -> Array:
    """A little over the darkest tone of the darkest channel, (B,)."""
    xp = namespace(statistics)
    return xp.exp(xp.amin(statistics[:, : 3 * len(_SHARES) : len(_SHARES)], 1) - 1.2)
