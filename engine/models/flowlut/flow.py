"""FlowLUT's refinement: a short flow that corrects, place by place, what no table can."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.models.flowlut.table import bend
from engine.models.network import FLOW_STEPS
from engine.models.precision import fast_precision
from engine.models.tensor_ops import TORCH

FLOW_WIDTH = 64


class Flow(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.velocity = nn.Sequential(
            nn.Conv2d(6, FLOW_WIDTH, 3),
            nn.ReLU(),
            nn.Conv2d(FLOW_WIDTH, FLOW_WIDTH, 3),
            nn.ReLU(),
            nn.Conv2d(FLOW_WIDTH, 3, 3),
        )

    def forward(self, before: Tensor, looked_up: Tensor, steering: Tensor) -> list[Tensor]:
        """How much each channel is bent, after each step: (B, 3, H, W), within ±1."""
        lifts = [torch.zeros_like(before)]
        for _ in range(FLOW_STEPS):
            refined = bend(TORCH, looked_up, lifts[-1])
            x = torch.cat([4 * (refined - 0.45), 8 * (before - refined)], 1)
            x = F.pad(x, (3,) * 4, "replicate")  # zeros would shade the edges of an even sky
            with fast_precision(x.device):
                x = self.velocity[0](x.contiguous(memory_format=torch.channels_last))
                velocity = self.velocity[1:](x + steering[..., None, None])
            lifts.append(lifts[-1] + velocity.float().tanh() / FLOW_STEPS)
        return lifts[1:]
