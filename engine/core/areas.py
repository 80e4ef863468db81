"""Which pixels of a line each pixel of a shorter one covers."""

import math

import numpy as np


def areas(length: int, shrunk: int) -> tuple[np.ndarray, np.ndarray]:
    """The first pixel that each covers, (shrunk,), and the weights from there on, (shrunk, reach)."""
    edges = np.arange(shrunk + 1) * (length / shrunk)
    reach = min(math.ceil(length / shrunk) + bool(length % shrunk), length)
    firsts = edges[:-1].astype(np.int32).clip(max=length - reach)
    places = firsts[:, None] + np.arange(reach)
    covered = (np.minimum(places + 1, edges[1:, None]) - np.maximum(places, edges[:-1, None])).clip(0)
    return firsts, (covered * (shrunk / length)).astype(np.float32)
