"""Carrying a coarse map to any size along the photo's edges, as local linear functions of a guide."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor


class LocalFit(NamedTuple):
    slope: Tensor  # (B, C, H, W)
    offset: Tensor

    def at(self, guide: Tensor) -> Tensor:
        """The map at the size of `guide`, (B, 1, H, W)."""
        slope, offset = F.interpolate(torch.cat(self, 1), guide.shape[2:], mode="bilinear").chunk(2, 1)
        return slope * guide + offset


def blur(planes: Tensor, sigma: float) -> Tensor:
    """A Gaussian mean of square planes, over the part of the window that lies inside."""
    places = torch.arange(planes.shape[-1], device=planes.device)
    window = F.normalize((-0.5 * ((places[:, None] - places) / sigma).square()).clamp_min(-30).exp(), p=1)
    return window @ planes @ window.T


def fit_locally(values: Tensor, guide: Tensor, sigma: float, texture: float, relative: float = 0) -> LocalFit:
    """A guided filter. Changes in the guide under `texture`, plus `relative` of its level, are not edges."""
    level, mean = blur(guide, sigma), blur(values, sigma)
    variance = (blur(guide.square(), sigma) - level.square()).clamp_min(0)
    slope = (blur(guide * values, sigma) - level * mean) / (variance + (texture + relative * level).square())
    return LocalFit(blur(slope, sigma), blur(mean - slope * level, sigma))


def smoothstep(value: Tensor, start: float, end: float) -> Tensor:
    """0 at `start` and 1 at `end`, whichever is larger."""
    share = ((value - start) / (end - start)).clamp(0, 1)
    return share.square() * (3 - 2 * share)
