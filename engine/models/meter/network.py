"""The meter's network: what a photo shows, and how its tones lie, say what is wrong with it."""

import torch
from torch import Tensor, nn

from engine.models.meter.backbone import FEATURES, backbone
from engine.models.meter.reading import Needs
from engine.models.meter.statistics import STATISTIC_COUNT
from engine.models.precision import fast_precision
from engine.models.small_copies import pivot_of

_WIDTH = 256


class Meter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = backbone()
        self.scene = nn.Sequential(nn.Dropout(0.2), nn.Linear(FEATURES, _WIDTH))
        self.tones = nn.Sequential(nn.Linear(STATISTIC_COUNT, _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, _WIDTH))
        self.head = nn.Sequential(
            nn.SiLU(), nn.Linear(_WIDTH, _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, len(Needs._fields))
        )

    def forward(self, view: Tensor, statistics: Tensor) -> tuple[Tensor, ...]:
        """`Needs`, each (B,), and not yet held to their ranges."""
        # The scene is seen at one brightness, so that the answer follows the exposure smoothly.
        seen = (0.5 * view / (pivot_of(view) + 0.02)).clamp_max(1.6)
        with fast_precision(view.device):
            features = self.backbone(((seen - 0.45) / 0.225).contiguous(memory_format=torch.channels_last))
        return self.head(self.scene(features.float().mean((2, 3))) + self.tones(statistics)).unbind(1)
