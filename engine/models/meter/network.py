"""The meter's network: what a photo shows, and how its tones lie, say what is wrong with it."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.models.meter.backbone import backbone
from engine.models.meter.reading import Needs
from engine.models.meter.statistics import STATISTIC_COUNT, floor_of
from engine.models.meter.witnesses import CELL_FACTS, CELLS, TESTIMONY, Witnesses, cells_of
from engine.models.small_copies import brightest, pivot_of

_WIDTH = 256
# The backbone's layers that are read, with their widths. Early ones know colour, and late ones things.
_TAPS = {1: 16, 4: 24, 7: 40, 11: 80, 13: 112, 16: 160, 18: 960}
_SHADE_TAPS = (13, 16)  # these are also read where the picture is dark
_LAYOUT = 4  # cells along each side
_FEATURES = sum(_TAPS.values()) + sum(_TAPS[tap] for tap in _SHADE_TAPS) + 3 * _LAYOUT**2
_THINGS_TAP, _THINGS_SIDE = 13, 8  # this one is also read place by place
_CLOSE = (CELL_FACTS, CELLS, CELLS), (_TAPS[_THINGS_TAP], _THINGS_SIDE, _THINGS_SIDE)
SUMMARY = _FEATURES + STATISTIC_COUNT  # of what is observed, the part that is of the whole picture


class Meter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = backbone()
        self.centre: Tensor
        self.log_scale: Tensor
        self.register_buffer("centre", torch.zeros(SUMMARY))
        self.register_buffer("log_scale", torch.zeros(SUMMARY))
        self.scene = nn.Sequential(nn.Dropout(0.5), nn.Linear(_FEATURES, _WIDTH))
        self.tones = nn.Sequential(nn.Linear(STATISTIC_COUNT, _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, _WIDTH))
        self.witnesses = Witnesses(_TAPS[_THINGS_TAP])
        self.heard = nn.Sequential(nn.Linear(TESTIMONY, _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, _WIDTH))
        self.head = nn.Sequential(
            nn.SiLU(), nn.Linear(_WIDTH, _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, len(Needs._fields))
        )

    def forward(self, view: Tensor, statistics: Tensor) -> tuple[Tensor, ...]:
        """`Needs`, each (B,), and not yet held to their ranges."""
        return tuple(self.decide(self.observe(view, statistics)))

    def observe(self, view: Tensor, statistics: Tensor) -> Tensor:
        """The part that learns nothing."""
        # The scene is seen at one brightness, so that the answer follows the exposure smoothly.
        seen = (0.5 * view / (pivot_of(view) + 0.02)).clamp_max(1.6)
        x = ((seen - 0.45) / 0.225).contiguous(memory_format=torch.channels_last)
        features = [F.avg_pool2d(seen, view.shape[-1] // _LAYOUT).flatten(1)]
        for number, layer in enumerate(self.backbone):
            x = layer(x)
            if number in _TAPS:
                features.append(x.mean((2, 3)))
            if number == _THINGS_TAP:
                things = x
            if number in _SHADE_TAPS:
                shade = (
                    (-6 * F.avg_pool2d(brightest(seen), view.shape[-1] // x.shape[-1])).flatten(2).softmax(2)
                )
                features.append((x.flatten(2) * shade).sum(2))
        return torch.cat([*features, statistics, cells_of(view).flatten(1), things.flatten(1)], 1)

    def decide(self, observed: Tensor) -> Needs:
        summary, cells, things = observed.split([SUMMARY, *map(math.prod, _CLOSE)], 1)
        testimony = self.witnesses(cells.unflatten(1, _CLOSE[0]), things.unflatten(1, _CLOSE[1]))
        even = (summary - self.centre) * self.log_scale.exp()
        features, statistics = even.split([_FEATURES, STATISTIC_COUNT], 1)
        evidence = self.scene(0.25 * features.clamp(-5, 5)) + self.tones(statistics) + self.heard(testimony)
        needs = Needs(*self.head(evidence).unbind(1))
        # A veil must be judged to a few levels, so the head only says how much of the darkest tone is one.
        floor = floor_of(summary[:, _FEATURES:]) * needs.brightness.detach().clamp(-1.0, 1.5).exp()
        return needs._replace(dehaze=2 * floor * needs.dehaze)
