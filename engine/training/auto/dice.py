"""Random numbers for a batch of pictures, made where the batch lies."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor


class Dice:
    """Each throw is (B, channels, 1, 1)."""

    def __init__(self, pictures: Tensor, rng: np.random.Generator) -> None:
        self._count, self._side, self._device = len(pictures), pictures.shape[-1], pictures.device
        self.generator = torch.Generator(self._device).manual_seed(int(rng.integers(2**31)))
        steps = (torch.arange(self._side, device=self._device) + 0.5) / self._side
        self.across, self.down = steps, steps[:, None]

    def between(self, low: float, high: float, channels: int = 1) -> Tensor:
        shape = self._count, channels, 1, 1
        return low + (high - low) * torch.rand(shape, generator=self.generator, device=self._device)

    def normal(self, spread: float, channels: int = 1, side: int = 1) -> Tensor:
        shape = self._count, channels, side, side
        return spread * torch.randn(shape, generator=self.generator, device=self._device)

    def chance(self, odds: float) -> Tensor:
        return self.between(0, 1) < odds

    def sign(self) -> Tensor:
        return 2.0 * self.chance(0.5) - 1

    def field(self, spread: float) -> Tensor:
        """Smooth over the picture, (B, 1, H, W)."""
        return F.interpolate(self.normal(spread, side=3), self._side, mode="bicubic", align_corners=True)
