"""The meter's close look. A few places, such as a white shirt or a deep shadow, tell more than the whole."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

CELLS, CELL_FACTS = 32, 8  # along each side, and of each
_WIDTH, _KINDS = 24, 6
_WARM = (0.55, -1.0)  # how red and blue lie against green, from one light to a warmer
_LIGHTS = 13  # that are tried, from blue to amber
_TOLD = 4  # by each kind of witness: its two hues, its level and its darkest tone
TESTIMONY = _KINDS * _TOLD + _WIDTH + 2 * _LIGHTS


def cells_of(view: Tensor) -> Tensor:
    """(B, CELL_FACTS, CELLS, CELLS): the colour, that of its edges, and the darkest and brightest tones."""
    size, levels = view.shape[-1] // CELLS, (view + 0.02).log()
    edges = (levels - F.avg_pool2d(levels, 3, 1, 1, count_include_pad=False)).abs()
    darkest = -F.max_pool2d(-levels.amin(1, keepdim=True), size)
    brightest = F.max_pool2d(view.amax(1, keepdim=True), size)
    colour, edges = F.avg_pool2d(view, size) + 0.02, F.avg_pool2d(edges, size) + 0.004
    return torch.cat([colour.log(), edges.log(), darkest, brightest], 1)


def _hues(logs: Tensor) -> Tensor:
    return logs[:, ::2] - logs[:, 1:2]


class Witnesses(nn.Module):
    """Learns which cells to listen to, from their colours and from what the backbone saw there."""

    def __init__(self, things: int) -> None:
        super().__init__()
        self.things = nn.Sequential(nn.Dropout2d(0.1), nn.Conv2d(things, _WIDTH, 1))
        self.facts, self.mixed = nn.Conv1d(12, _WIDTH, 1), nn.Conv1d(_WIDTH, _WIDTH, 1)
        self.trust = nn.Conv1d(_WIDTH, _KINDS, 1)

    def forward(self, cells: Tensor, things: Tensor) -> Tensor:
        """(B, TESTIMONY)."""
        if self.training:  # a quarter of them teach nearly as much
            top, left = torch.randint(2, (2,)).tolist()
            cells = cells[..., top::2, left::2]
        colour, edges, darkest, brightest = cells.flatten(2).split([3, 3, 1, 1], 1)
        hues, level = 5 * _hues(colour), colour.mean(1, keepdim=True) + 1
        relative = [one - one.mean(2, keepdim=True) for one in (hues, level)]
        # The edges of a grey thing are alike in each channel, under any light.
        unlike, tint = 4 * _hues(edges), hues.abs().sum(1, keepdim=True) + 0.05
        texture = edges.mean(1, keepdim=True) + 3
        facts = [hues.asinh(), *relative, tint.log(), unlike.abs().sqrt(), level, texture, darkest + 1.5]
        seen = F.interpolate(self.things(0.2 * things), cells.shape[2:]).flatten(2)
        hidden = (self.facts(torch.cat([*facts, (12 * (brightest - 1)).exp()], 1)) + seen).relu()
        hidden = self.mixed(hidden).relu()
        trust = (2 * self.trust(hidden)).softmax(2)
        told = trust @ torch.cat([hues, level, darkest + 2], 1).mT
        lights = torch.linspace(-1.8, 1.8, _LIGHTS, device=cells.device)[:, None]
        with torch.no_grad():
            along = (hues[:, :1] * _WARM[0] + hues[:, 1:] * _WARM[1]) / 1.3
            across = hues[:, :1] * _WARM[1] - hues[:, 1:] * _WARM[0]
            grey_under = (1 - 3 * (along - lights).abs()).relu() * (-4 * across.square()).exp()
        votes = trust[:, :2] @ grey_under.mT
        return torch.cat([told.flatten(1), hidden.mean(2), (votes.flatten(1) + 0.02).log() / 2 + 1.4], 1)
