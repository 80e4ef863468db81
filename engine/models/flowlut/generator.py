"""The network that decides how much of each table a photo gets."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from engine.models.flowlut.flow import FLOW_WIDTH
from engine.models.flowlut.priors import PRIORS
from engine.models.precision import fast_precision
from engine.models.quantiles import QUANTILE_COUNT, colour_quantiles
from engine.models.small_copies import brightest, to_grid

HIDDEN = 128
_FIRST_LOGITS = (1.0, 0, 0, 0, 0, 0, 0, -2.0)  # mostly the identity, and hardly any inversion
_LEVELS = 16  # of the histogram


class Decision(NamedTuple):
    weights: Tensor  # of the tables, (B, 8). They sum to 1
    steering: Tensor  # what the flow, which sees only a neighbourhood, is told of the whole


def _block(inputs: int, outputs: int) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, 3, padding=1),
        nn.ReLU(),
        nn.Conv2d(outputs, outputs, 3, padding=1),
        nn.ReLU(),
    ]


def _perceptron(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, HIDDEN), nn.SiLU(), nn.Linear(HIDDEN, HIDDEN), nn.SiLU(), nn.Linear(HIDDEN, outputs)
    )


class Generator(nn.Module):
    """`slim` has a quarter of the paper's widths, and is told the photo's colour quantiles instead."""

    def __init__(self, slim: bool = True) -> None:
        super().__init__()
        self.slim = slim
        a, b, c = (16, 32, 64) if slim else (64, 128, 256)
        self.blocks = nn.Sequential(
            *_block(3, a), nn.MaxPool2d(2), *_block(a, b), nn.MaxPool2d(2), *_block(b, c)
        )
        summary = c + 2 * QUANTILE_COUNT * slim
        self.head = _perceptron(summary, len(PRIORS))
        self.context = _perceptron(summary + len(PRIORS) + _LEVELS + 2, 1 + FLOW_WIDTH)

    def forward(self, small: Tensor, darkness: Tensor) -> Decision:
        """`darkness` is the meter's, (B,)."""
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
        weights = (self.head(summary) + small.new_tensor(_FIRST_LOGITS)).softmax(1)
        levels = (torch.arange(_LEVELS, device=small.device)[:, None] + 0.5) / _LEVELS
        histogram = (30 * (brightest(to_grid(small)).flatten(2) - levels)).sigmoid().mean(2)
        highlight = brightest(small).flatten(1).topk(10).values[:, -1:]  # which the quantiles may miss
        told = [summary, 4 * weights, 6 * histogram - 3, 3 * darkness[:, None], 4 * highlight - 3]
        context = self.context(torch.cat(told, 1))
        restraint, steering = context.split([1, FLOW_WIDTH], 1)
        identity = torch.eye(1, len(PRIORS), device=small.device)
        return Decision(weights + restraint.clamp(0, 1) * (identity - weights), steering)
