"""The fixed curve that turns a RAW's or an HDR photo's linear light into a picture."""

import numpy as np


def film_curve(linear: np.ndarray) -> np.ndarray:
    """sRGB-encoded values, rising from 0 to 1, for light from 0 to 16. Each channel takes it alone."""
    lifted = linear**1.25
    shown = np.minimum(1.02 * lifted / (lifted + 0.42), 1)
    return np.where(shown <= 0.0031308, 12.92 * shown, 1.055 * shown ** (1 / 2.4) - 0.055)
