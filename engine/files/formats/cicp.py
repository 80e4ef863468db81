"""Colour as the code points of ITU-T H.273 state it: how HEIF, AVIF and PNG say that they are HDR."""

import numpy as np

from engine.core.film import film_inverse
from engine.core.photo import Encoding
from engine.core.spaces import (
    D65,
    DISPLAY_P3,
    REC2020,
    SRGB,
    STORED,
    Primaries,
    Space,
    linear_to_srgb,
    scene_encoding,
)

PQ, HLG = 16, 18
_PRIMARIES: dict[int, Primaries] = {
    5: (0.64, 0.33, 0.29, 0.60, 0.15, 0.06, *D65),
    6: (0.63, 0.34, 0.31, 0.595, 0.155, 0.07, *D65),
    7: (0.63, 0.34, 0.31, 0.595, 0.155, 0.07, *D65),
    9: REC2020.primaries,
    11: (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351),
    12: DISPLAY_P3.primaries,
}
# Video's own curves are left out, since viewers show stills that name them as sRGB.
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0, 17: 2.6}
_DIFFUSE_WHITE = 203  # cd/m², by ITU-R BT.2408


def cicp_encoding(primaries: int, transfer: int) -> Encoding | None:
    space = Space("", _PRIMARIES.get(primaries, SRGB.primaries), _GAMMAS.get(transfer))
    if transfer in (PQ, HLG):
        return scene_encoding(_pq_light() if transfer == PQ else _hlg_light(), space.to_srgb)
    return space.encoding


def _pq_light() -> np.ndarray:
    """PQ is a finished picture: this is the light that the film curve shows as it, highlights rolled off."""
    power = STORED ** (32 / 2523)
    nits = 10_000 * (np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)) ** (8192 / 1305)
    shown = nits / _DIFFUSE_WHITE
    return film_inverse(linear_to_srgb(shown / (1 + shown**1.5) ** (1 / 1.5)))


def _hlg_light() -> np.ndarray:
    upper = (np.exp((STORED - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(STORED <= 0.5, STORED**2 / 3, upper)
    return 0.18 * scene / np.interp(0.38, STORED, scene)  # BT.2408 puts middle grey at 38%
