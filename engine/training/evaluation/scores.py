"""How close one 8-bit sRGB picture is to another."""

from collections.abc import Callable

import cv2
import numpy as np
import torch
from skimage.color import deltaE_ciede2000, rgb2lab
from skimage.metrics import structural_similarity
from torch import Tensor

from engine.core.arrays import as_planes
from engine.core.turning import shrink
from engine.models.illumflow.stops import stops_between
from engine.training.batches import as_float, stack
from engine.training.losses import match_mean, psnr

LARGEST = 1024  # all but PSNR is scored on a copy no larger, since VGG on 24 MP would take tens of gigabytes
_WINDOW = 11


def _ssim(picture: np.ndarray, target: np.ndarray) -> float:
    if min(picture.shape[:2]) < _WINDOW:
        return float("nan")
    options = {"gaussian_weights": True, "use_sample_covariance": False, "channel_axis": 2, "data_range": 255}
    return float(structural_similarity(picture, target, **options))


def score(
    source: np.ndarray,
    picture: np.ndarray,
    target: np.ndarray,
    lpips: Callable[[Tensor, Tensor], Tensor] | None,
    device: torch.device,
) -> tuple[dict[str, float], np.ndarray]:
    """The figures by name, and the CIEDE2000 at each place."""
    figures = {"PSNR": min(cv2.PSNR(picture, target), 100)}
    source, picture, target = (shrink(p, LARGEST) for p in (source, picture, target))
    result, wanted = stack([as_float(p) for p in (picture, target)], device).split(1)
    labs = rgb2lab(picture), rgb2lab(target)
    difference = deltaE_ciede2000(*labs)
    chroma, wanted_chroma = (np.hypot(lab[..., 1], lab[..., 2]).mean() + 0.01 for lab in labs)
    figures |= {
        "matched": float(psnr(match_mean(result, wanted), wanted)),
        "SSIM": _ssim(picture, target),
        "dE2000": float(difference.mean()),
        "chroma": float(chroma / wanted_chroma),
        "stops": stops_between(as_planes(source), as_planes(picture)),
    }
    if lpips:
        figures["LPIPS"] = float(lpips(result, wanted)) if min(picture.shape[:2]) >= 16 else float("nan")
    return figures, difference
