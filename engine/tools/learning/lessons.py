"""What a habit does to many made-up photos, in the form that FlowLUT is taught from."""

import math
from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.models.flowlut.generator import Generator
from engine.models.small_copies import SMALL
from engine.tools.learning.descent import Tick
from engine.tools.learning.habit import Habit
from engine.tools.learning.variations import vary

FEATURES = 64  # of the head's inputs come from the convolutions, and the rest from the colour quantiles
OWN_COLOURS, _ANY_COLOURS = 160, 32  # of each lesson: from its photo, and from the whole cube
_CHUNK = 128


class Lessons(NamedTuple):
    cues: Tensor  # what the generator's head is told of each photo's quantiles
    colours: Tensor  # (lessons, 3, N)
    wanted: Tensor


class _Blind(nn.Module):
    """In place of the convolutions, which would only learn to tell a few scenes apart."""

    def forward(self, grid: Tensor) -> Tensor:
        return grid.new_zeros(len(grid), FEATURES, 1, 1)


def prepare_lessons(
    habit: Habit, generator: Generator, smalls: Tensor, count: int, rng: np.random.Generator, tick: Tick
) -> Lessons:
    cues: list[Tensor] = []
    probe = deepcopy(generator)
    probe.blocks = nn.Sequential(_Blind())
    probe.head.register_forward_pre_hook(lambda _, inputs: cues.append(inputs[0][:, FEATURES:]))
    colours, wanted, chunks = [], [], math.ceil(count / _CHUNK)
    for done in range(chunks):
        tick(done / chunks)
        views = vary(smalls, _CHUNK, rng)
        pixels = views.flatten(2)
        own = pixels[..., torch.from_numpy(rng.integers(pixels.shape[2], size=OWN_COLOURS))]
        others = torch.from_numpy(rng.uniform(-0.1, 1.1, (_CHUNK, 3, _ANY_COLOURS))).float().clamp(0, 1)
        colours.append(torch.cat([own, others], 2))
        views = F.interpolate(views, SMALL)
        probe(views)
        wanted.append(habit.apply(colours[-1], views).clamp(0, 1))
    return Lessons(torch.cat(cues), torch.cat(colours), torch.cat(wanted))
