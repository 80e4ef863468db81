"""CRFI: a rectified flow that carries a photo's illumination to normal light."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.core.guided import smoothstep
from engine.models.illumflow.cast import CAST_SIZE, TERM_COUNT
from engine.models.illumflow.illumination import DARKEST
from engine.models.illumflow.light import CEILING
from engine.models.quantiles import QUANTILE_COUNT, colour_quantiles
from engine.models.small_copies import GRID, pivot_of, to_grid

WIDTH, SUMMARY = 32, 128
SHORTEST_STEP = 0.25  # a step shorter than this follows the flow itself, which has d = 0


class Condition(NamedTuple):
    """What the flow knows of the photo. It holds along the whole path."""

    start: Tensor  # the position at t = 0
    features: Tensor
    summary: Tensor
    pivot: Tensor
    prior: Tensor  # the velocity that the network adds to


def position_of(illumination: Tensor) -> Tensor:
    """A straight line in L would go negative before t = 0. One in this space cannot, and has a shoulder."""
    return (illumination.clamp(DARKEST, 1.05) / CEILING).logit()


def _step_to_mid_grey(start: Tensor) -> Tensor:
    """The shift that brings the mean illumination to mid grey. It extends to depths that training lacks."""
    step = -start.mean((2, 3), keepdim=True)
    for _ in range(3):
        step = step - (start + step).sigmoid().mean((2, 3), keepdim=True).logit(1e-3) - 0.2
    return F.softplus(step, 2)


def _conv(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1), nn.SiLU())


class CRFI(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(_conv(4, 16, 2), _conv(16, WIDTH))
        self.far = nn.Sequential(_conv(WIDTH, 48, 2), _conv(48, 64, 2), _conv(64, 64, 2))
        self.summarise = nn.Sequential(
            nn.Linear(64 * 9 + QUANTILE_COUNT, SUMMARY), nn.SiLU(), nn.Linear(SUMMARY, SUMMARY), nn.SiLU()
        )
        self.spread = nn.Conv2d(64, WIDTH, 1)
        self.modulate = nn.Linear(SUMMARY + 2, 2 * WIDTH + 1)
        self.state = nn.Conv2d(2, WIDTH, 1)
        self.head = nn.Sequential(nn.SiLU(), _conv(WIDTH, 16), nn.Conv2d(16, 1, 1))
        self.cast_head = nn.Linear(SUMMARY, CAST_SIZE)
        for part in self.cast_head.parameters():
            nn.init.zeros_(part)

    def condition(self, small: Tensor, illumination: Tensor) -> Condition:
        start, pivot = position_of(illumination), pivot_of(small)
        reflectance = to_grid(small) / (illumination + 0.05 * pivot)
        spread, middle = torch.std_mean(start, (2, 3), keepdim=True)
        seen = torch.cat([3 * (reflectance - 0.7), 1.5 * (start - middle) / (spread + 0.05)], 1)
        near = self.near(seen.contiguous(memory_format=torch.channels_last))
        far = self.far(near)
        quantiles = colour_quantiles(small / (4 * pivot))
        levels = (quantiles[:, :55] * 4 * pivot.flatten(1)).clamp_min(DARKEST).log() / 2 + 1
        summary = self.summarise(torch.cat([far.flatten(1), levels, 8 * (quantiles[:, 55:] - 0.5)], 1))
        features = near + F.interpolate(self.spread(far), near.shape[2:], mode="bilinear")
        return Condition(start, features, summary, pivot, _step_to_mid_grey(start))

    def forward(self, condition: Condition, position: Tensor, t: Tensor, d: Tensor) -> Tensor:
        """The velocity at time t for a step of d, (B, 1, GRID, GRID)."""
        modulation = self.modulate(torch.cat([condition.summary, t[:, None], d[:, None]], 1))
        scale, bias, overall = modulation[..., None, None].split([WIDTH, WIDTH, 1], 1)
        state = F.avg_pool2d(torch.cat([position, position - condition.start], 1), 2) / 2
        state = self.state(state.contiguous(memory_format=torch.channels_last))
        local = self.head((condition.features + state) * (1 + scale) + bias)
        return condition.prior + overall + F.interpolate(local, GRID, mode="bilinear")

    def integrate(self, condition: Condition, steps: int = 1) -> Tensor:
        """How far each place moves from t = 0 to 1. One step is the shortcut; more follow the flow."""
        position, zeros = condition.start, condition.start.new_zeros(len(condition.start))
        d = zeros + (1 / steps if 1 / steps >= SHORTEST_STEP else 0)
        for step in range(steps):
            position = position + self(condition, position, zeros + step / steps, d) / steps
        return position - condition.start

    def cast(self, condition: Condition) -> Tensor:
        """What `mend` takes, (B, CAST_SIZE). Only a dark photo gets any."""
        free = 0.2 * self.cast_head(condition.summary)
        plain, shade, toes, grey_toe, floor = free[:, :-2].view(-1, 3, TERM_COUNT).split([3, 3, 3, 1, 1], 2)
        # The matrices change colour alone. A floor may be taken away, but one added would tint black.
        plain, shade = (matrix - matrix.mean((1, 2), keepdim=True) for matrix in (plain, shade))
        weights = torch.cat([plain, 2 * shade, 2 * toes, grey_toe, -0.1 * F.softplus(10 * floor - 2)], 2)
        cast = torch.cat([weights.flatten(1), 5 * free[:, -2:-1], 10 * free[:, -1:]], 1)
        return smoothstep(condition.pivot.flatten(1), 0.35, 0.17) * cast
