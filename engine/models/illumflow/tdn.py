"""TDN: a small transformer that splits a photo into illumination and reflectance."""

import torch.nn.functional as F
from torch import Tensor, nn

from engine.models.illumflow.illumination import DARKEST
from engine.models.small_copies import brightest, pivot_of

WIDTH = 16


class _Block(nn.Module):
    """Attention across channels, whose cost grows only with the number of pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.GroupNorm(1, WIDTH), nn.Conv2d(WIDTH, 3 * WIDTH, 1))
        self.merge = nn.Conv2d(WIDTH, WIDTH, 1)
        self.feed = nn.Sequential(
            nn.Conv2d(WIDTH, WIDTH, 3, padding=1),
            nn.GELU(),
            nn.Conv2d(WIDTH, WIDTH, 3, padding=2, dilation=2),
        )

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = self.project(x).flatten(2).chunk(3, 1)
        attention = (4 * F.normalize(query, dim=2) @ F.normalize(key, dim=2).mT).softmax(2)
        x = x + self.merge((attention @ value).view_as(x))
        return x + self.feed(x)


class TDN(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(3, WIDTH, 3, padding=1, padding_mode="replicate"),
            _Block(),
            _Block(),
            nn.Conv2d(WIDTH, 1, 1),
        )

    def forward(self, grid: Tensor) -> Tensor:
        """The illumination L, (B, 1, H, W). The reflectance is the photo over it."""
        relative = (grid.clamp_min(0) / pivot_of(grid) + 0.05).log()
        return brightest(grid).clamp_min(DARKEST) * (0.1 * self.body(relative)).exp()
