"""MEF-SSIM (Ma, Zeng and Wang, TIP 2015): how much of its frames' structure a fused picture keeps."""

from itertools import combinations_with_replacement

import cv2
import numpy as np

SIDE = 11
STABILISER = (0.03 * 255) ** 2
EXPONENTS = np.array([0.0448, 0.2856, 0.3001]) / 0.6305
_EVEN = np.full(SIDE, 1 / SIDE)
_GAUSSIAN = cv2.getGaussianKernel(SIDE, 1.5)


def mef_ssim(frames, fused):
    """Of 8-bit RGB pictures."""
    greys = [cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(float) for picture in (*frames, fused)]
    score = 1.0
    for exponent in EXPONENTS:
        score *= _at_one_scale(greys[:-1], greys[-1]) ** exponent
        greys = [cv2.blur(grey, (2, 2), anchor=(0, 0), borderType=cv2.BORDER_REFLECT) for grey in greys]
        greys = [grey[::2, ::2] for grey in greys]
    return score


def _mean(plane, kernel):
    return cv2.sepFilter2D(plane, -1, kernel, kernel)[SIDE // 2 : -(SIDE // 2), SIDE // 2 : -(SIDE // 2)]


def _covariances(planes, kernel):
    """(K, K, H, W). The wanted patch is a weighted sum of the frames', so these are all that it takes."""
    means = [_mean(plane, kernel) for plane in planes]
    found = np.empty((len(planes), len(planes), *means[0].shape))
    for i, j in combinations_with_replacement(range(len(planes)), 2):
        found[i, j] = found[j, i] = _mean(planes[i] * planes[j], kernel) - means[i] * means[j]
    return found


def _at_one_scale(frames, fused):
    products = SIDE**2 * _covariances(frames, _EVEN)
    norms = np.sqrt(np.einsum("kkyx->kyx", products).clip(0))
    strengths = norms + 0.001
    consistency = np.sqrt(products.sum((0, 1)).clip(0)) / (norms.sum(0) + 1e-12)
    weights = strengths ** (np.tan(np.pi / 2 * consistency.clip(0, 1 - 1e-9)).clip(max=10) - 1)
    weights /= weights.sum(0)
    length = np.sqrt(np.einsum("iyx,jyx,ijyx->yx", weights, weights, products).clip(1e-12))
    weights *= strengths.max(0) / length
    spread = _covariances([*frames, fused], _GAUSSIAN)
    wanted = np.einsum("iyx,jyx,ijyx->yx", weights, weights, spread[:-1, :-1])
    shared = (weights * spread[-1, :-1]).sum(0)
    return ((2 * shared + STABILISER) / (wanted + spread[-1, -1] + STABILISER)).mean()
