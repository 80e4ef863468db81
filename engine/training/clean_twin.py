"""What a dark photo would be without its noise, made from a bright photo of the same scene."""

from contextlib import suppress

import cv2
import numpy as np

from engine.training.batches import as_float

_SHRINK = 4
_LIGHT_REACH, _COLOUR_REACH = 20, 60  # pixels. What differs over more is the dark photo's own, not a blotch
_CLIPPED = 0.97
_LEAST_SHIFT = 0.25  # pixels. Resampling blurs more than a smaller shift does


def clean_twin(dark: np.ndarray, bright: np.ndarray) -> np.ndarray:
    """The bright picture with the dark one's tones, colours and place, so that they differ by noise alone.

    Any other difference is one that the denoiser learns to make: it then flattens and drains fine detail.
    """
    dark, bright = as_float(dark), as_float(bright)
    twin = _aligned(_recoloured(bright, dark), dark)
    twin *= _ratio(dark, twin, _COLOUR_REACH)
    return twin * _ratio(dark.mean(2), twin.mean(2), _LIGHT_REACH)[..., None]


def _ratio(dark: np.ndarray, twin: np.ndarray, reach: float) -> np.ndarray:
    least = 0.1 * dark.mean() + 1e-6
    wanted, found = (cv2.GaussianBlur(_shrunk(p), (0, 0), reach / _SHRINK) + least for p in (dark, twin))
    return cv2.resize(wanted / found, dark.shape[1::-1])


def _shrunk(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture, None, fx=1 / _SHRINK, fy=1 / _SHRINK, interpolation=cv2.INTER_AREA)


def _recoloured(bright: np.ndarray, dark: np.ndarray) -> np.ndarray:
    """Through the cubic in its channels that comes nearest to `dark`, as seen once that is brightened."""
    terms = [np.ones_like(bright), bright, bright**2, bright**3, bright * bright[..., [1, 2, 0]]]
    goal = _shrunk(dark)
    trust = np.where(_shrunk(bright).max(2) < _CLIPPED, 1, np.float32(0.01))
    weight = (trust / (goal.mean(2) + goal.mean() + 1e-6))[..., None]
    known = np.dstack([_shrunk(term) for term in terms])
    known, wanted = ((side * weight).reshape(weight.size, -1) for side in (known, goal))
    return np.maximum(np.dstack(terms) @ np.linalg.lstsq(known, wanted, rcond=1e-3)[0], 0)


def _aligned(twin: np.ndarray, dark: np.ndarray) -> np.ndarray:
    """A tripod moves a little when the exposure is changed."""
    shift = np.eye(2, 3, dtype=np.float32)
    with suppress(cv2.error):  # a blank picture has nothing to align by
        shift[:] = cv2.findTransformECC(
            dark.mean(2), twin.mean(2), shift.copy(), cv2.MOTION_TRANSLATION, (cv2.TERM_CRITERIA_COUNT, 6, 0)
        )[1]
    if np.hypot(*shift[:, 2]) < _LEAST_SHIFT:
        return twin
    flags = cv2.INTER_LANCZOS4 | cv2.WARP_INVERSE_MAP
    return np.maximum(cv2.warpAffine(twin, shift, dark.shape[1::-1], None, flags, cv2.BORDER_REFLECT), 0)
