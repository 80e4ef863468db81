"""Many made-up photos from a few real ones, so that FlowLUT meets scenes and colours that the pairs lack."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from engine.models.small_copies import GRID


def vary(smalls: Tensor, count: int, rng: np.random.Generator) -> Tensor:
    """(count, 3, GRID, GRID): parts of two photos side by side, in other colours and another light."""

    def normal(spread: float, channels: int = 1) -> Tensor:
        return torch.from_numpy(rng.normal(0, spread, (count, channels, 1, 1))).float()

    def sometimes(odds: float) -> Tensor:
        return torch.from_numpy(rng.random((count, 1, 1, 1)) < odds)

    seam = torch.from_numpy(rng.integers(2 * GRID, size=(count, 1, 1, 1)))
    views = torch.where(torch.arange(GRID) < seam, _parts(smalls, count, rng), _parts(smalls, count, rng))
    shuffled = views.gather(1, normal(1, 3).argsort(1).expand_as(views))
    views = torch.where(sometimes(0.25), shuffled, views)
    grey = views.mean(1, keepdim=True)
    views = (grey + (views - grey) * normal(0.3).exp() * ~sometimes(0.02)).clamp(1e-4, 1)
    views = (views.log() * normal(0.18).exp() + normal(0.16) + normal(0.04, 3)).exp()
    black = normal(0.06) * sometimes(0.5)
    return (black + (1 - black) * views).clamp(0, 1)


def _parts(smalls: Tensor, count: int, rng: np.random.Generator) -> Tensor:
    sides = rng.uniform(0.45, 1.2, (count, 2)).clip(max=1)
    centres = rng.uniform(-1, 1, (count, 2)) * (1 - sides)
    windows = torch.from_numpy(np.concatenate([sides[..., None] * np.eye(2), centres[..., None]], 2)).float()
    places = F.affine_grid(windows, [count, 3, GRID, GRID], align_corners=False)
    photos = smalls[torch.from_numpy(rng.integers(len(smalls), size=count))]
    return F.grid_sample(photos, places, "nearest", "border", align_corners=False)
