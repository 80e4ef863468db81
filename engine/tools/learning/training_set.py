"""Many made-up photos from a few real ones, retouched: FlowLUT meets scenes and colours that pairs lack."""

import math
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.models.flowlut.generator import Generator
from engine.models.small_copies import GRID, SMALL
from engine.tools.learning.report import OnProgress
from engine.tools.learning.retouch_model import RetouchModel

FEATURES = 64  # of the head's inputs come from the convolutions, and the rest from the colour quantiles
OWN_COLOURS, _ANY_COLOURS = 160, 32  # of each photo: from itself, and from the whole cube
_CHUNK = 128


class TrainingSet(NamedTuple):
    quantiles: Tensor  # of each photo's colours, as the generator's head is given them
    colours: Tensor  # (photos, 3, N)
    wanted: Tensor


def make_training_set(
    model: RetouchModel, smalls: Tensor, count: int, rng: np.random.Generator, progress: OnProgress
) -> TrainingSet:
    quantiles: list[Tensor] = []
    probe = Generator()
    # A cheap stand-in: the convolutions go unused, since they would only learn to tell a few scenes apart.
    probe.blocks = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(3, FEATURES, 1))
    probe.head.register_forward_pre_hook(lambda _, inputs: quantiles.append(inputs[0][:, FEATURES:]))
    colours, wanted, chunks = [], [], math.ceil(count / _CHUNK)
    for done in range(chunks):
        progress(done / chunks)
        views = _augmented(smalls, _CHUNK, rng)
        pixels = views.flatten(2)
        own = pixels[..., torch.from_numpy(rng.integers(pixels.shape[2], size=OWN_COLOURS))]
        others = torch.from_numpy(rng.uniform(-0.1, 1.1, (_CHUNK, 3, _ANY_COLOURS))).float().clamp(0, 1)
        colours.append(torch.cat([own, others], 2))
        views = F.interpolate(views, SMALL)
        probe(views, torch.zeros(_CHUNK))
        wanted.append(model.apply(colours[-1], views).clamp(0, 1))
    return TrainingSet(torch.cat(quantiles), torch.cat(colours), torch.cat(wanted))


def _augmented(smalls: Tensor, count: int, rng: np.random.Generator) -> Tensor:
    """(count, 3, GRID, GRID): parts of two photos side by side, in other colours and another light."""

    def normal(spread: float, channels: int = 1) -> Tensor:
        return torch.from_numpy(rng.normal(0, spread, (count, channels, 1, 1))).float()

    def sometimes(odds: float) -> Tensor:
        return torch.from_numpy(rng.random((count, 1, 1, 1)) < odds)

    seam = torch.from_numpy(rng.integers(2 * GRID, size=(count, 1, 1, 1)))
    views = torch.where(torch.arange(GRID) < seam, _crops(smalls, count, rng), _crops(smalls, count, rng))
    shuffled = views.gather(1, normal(1, 3).argsort(1).expand_as(views))
    views = torch.where(sometimes(0.25), shuffled, views)
    grey = views.mean(1, keepdim=True)
    views = (grey + (views - grey) * normal(0.3).exp() * ~sometimes(0.02)).clamp(1e-4, 1)
    views = (views.log() * normal(0.18).exp() + normal(0.16) + normal(0.04, 3)).exp()
    black = normal(0.06) * sometimes(0.5)
    return (black + (1 - black) * views).clamp(0, 1)


def _crops(smalls: Tensor, count: int, rng: np.random.Generator) -> Tensor:
    sides = rng.uniform(0.45, 1.2, (count, 2)).clip(max=1)
    centres = rng.uniform(-1, 1, (count, 2)) * (1 - sides)
    windows = torch.from_numpy(np.concatenate([sides[..., None] * np.eye(2), centres[..., None]], 2)).float()
    places = F.affine_grid(windows, [count, 3, GRID, GRID], align_corners=False)
    photos = smalls[torch.from_numpy(rng.integers(len(smalls), size=count))]
    return F.grid_sample(photos, places, "nearest", "border", align_corners=False)
