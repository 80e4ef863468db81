"""The network that decides how much of each table a photo gets."""

import torch
from torch import Tensor, nn

from engine.models.flowlut.priors import PRIORS
from engine.models.precision import fast_precision
from engine.models.quantiles import QUANTILE_COUNT, colour_quantiles
from engine.models.small_copies import to_grid

HIDDEN = 128
_FIRST_LOGITS = (1.0, 0, 0, 0, 0, 0, 0, -2.0)  # mostly the identity, and hardly any inversion


def _block(inputs: int, outputs: int) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, 3, padding=1),
        nn.ReLU(),
        nn.Conv2d(outputs, outputs, 3, padding=1),
        nn.ReLU(),
    ]


class Generator(nn.Module):
    """`slim` has a quarter of the paper's widths, and is told the photo's colour quantiles instead."""

    def __init__(self, slim: bool = True) -> None:
        super().__init__()
        self.slim = slim
        a, b, c = (16, 32, 64) if slim else (64, 128, 256)
        self.blocks = nn.Sequential(
            *_block(3, a), nn.MaxPool2d(2), *_block(a, b), nn.MaxPool2d(2), *_block(b, c)
        )
        self.head = nn.Sequential(
            nn.Linear(c + 2 * QUANTILE_COUNT * slim, HIDDEN),
            nn.SiLU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.SiLU(),
            nn.Linear(HIDDEN, len(PRIORS)),
        )

    def forward(self, small: Tensor) -> Tensor:
        """Weights that sum to 1, (B, 8)."""
        grid = (4 * (to_grid(small) - 0.45)).contiguous(memory_format=torch.channels_last)
        with fast_precision(small.device):
            features = self.blocks(grid)
        summary = features.float().mean((2, 3))
        if self.slim:
            tones, colours = colour_quantiles(small).split([55, 22], 1)
            # Logarithms tell apart the blacks and faint casts that show whether a photo is finished.
            faint = (60 * (colours - 0.5)).asinh() / 2
            cues = [4 * (tones - 0.45), (tones.clamp_min(0) + 0.01).log() + 1.2, 8 * (colours - 0.5), faint]
            summary = torch.cat([summary, *cues], 1)
        return (self.head(summary) + small.new_tensor(_FIRST_LOGITS)).softmax(1)
