"""The colour that a file holds under its fully transparent pixels."""

import cv2
import numpy as np

from engine.core.turning import shrink

_FILL_EDGE = 1024


def replace_hidden_colour(pixels: np.ndarray, alpha: np.ndarray) -> None:
    """Spreads the visible colours over it, in place.

    It is junk, or something that was erased: it must not sway the analysis, fringe a resized edge or leak.
    """
    if alpha.all():
        return
    visible = cv2.compare(alpha, np.zeros_like(alpha), cv2.CMP_GT)
    hidden = cv2.bitwise_not(visible)
    cv2.bitwise_xor(pixels, pixels, pixels, hidden)
    step = -(-max(alpha.shape) // _FILL_EDGE)
    fill = _spread(np.dstack([pixels[::step, ::step], visible[::step, ::step] > 0]).astype(np.float32))
    cv2.copyTo(cv2.resize(fill.round().astype(pixels.dtype), alpha.shape[::-1]), hidden, pixels)


def _spread(weighted: np.ndarray) -> np.ndarray:
    """From weighted colour and its weight, (H, W, 4), to colour everywhere: a gap takes a coarser level's."""
    colour, weight = weighted[..., :3], weighted[..., 3:]
    if weight.size == 1:
        return colour / np.maximum(weight, 1e-12)
    coarse = _spread(shrink(weighted, max(weight.shape) // 2))
    return colour + (1 - weight) * cv2.resize(coarse, weight.shape[1::-1])
