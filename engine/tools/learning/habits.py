"""What a photographer does to every photo: how far they go with the meter, and whether they keep colour."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from engine.models.flowlut.look import toned
from engine.models.meter.reading import METERED
from engine.models.network import TONING_LEVELS
from engine.models.small_copies import LUMA
from engine.tools.learning.examples import Example

_GROUPS = (("t",), ("shadows", "highlights"), ("warmth", "tint"), ("dehaze",))
_PIXELS, _MOST_PAIRS = 256, 30
_GREY = 3 / 255  # how far from its toning a black-and-white export may stray


def find_ignored(examples: Sequence[Example]) -> list[float]:
    """The share of each slider's reading to do without, so that one look explains the rest best."""
    examples = examples[:: -(-len(examples) // _MOST_PAIRS)]
    after = np.hstack([example.after[:, :_PIXELS] for example in examples]).T

    def unexplained(ignored: list[float]) -> float:
        channels = [*np.hstack([one.before(ignored)[:, :_PIXELS] for one in examples]), np.ones(len(after))]
        cubic = np.stack([a * b * c for a, b, c in combinations_with_replacement(channels, 3)], 1)
        return float(np.linalg.norm(cubic @ np.linalg.lstsq(cubic, after)[0] - after, axis=1).mean())

    least, best = min(
        (unexplained(shares), shares) for shares in ([0.0] * len(METERED), [1.0] * len(METERED))
    )
    for group in _GROUPS:
        for share in sorted({0.0, 0.5, 1.0} - {best[METERED.index(group[0])]}):
            tried = [share if name in group else old for name, old in zip(METERED, best, strict=True)]
            least, best = min((least, best), (unexplained(tried), tried))
    return best


def find_toning(examples: Sequence[Example]) -> np.ndarray:
    """As `Style` has it."""
    colours = np.stack([example.after.T for example in examples])
    grey, levels = colours @ LUMA, np.linspace(0, 1, TONING_LEVELS)
    shares = (1 - abs(grey.reshape(-1, 1) - levels) * (TONING_LEVELS - 1)).clip(0)
    tints = shares.T @ (colours - grey[..., None]).reshape(-1, 3) / (shares.sum(0)[:, None] + 1)
    toning = (levels[:, None] + tints).astype(np.float32)
    strays = np.quantile(abs(toned(grey, toning) - colours).max(2), 0.9, axis=1)
    return toning * (np.quantile(strays, 0.8) < _GREY)
