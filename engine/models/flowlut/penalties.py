"""What keeps a learnt table well behaved on colours that no training photo has."""

import numpy as np
import torch
from torch import Tensor

from engine.models.flowlut.bank import apply_changes
from engine.models.illumflow.light import relight
from engine.models.tensor_ops import TORCH

STEP = 0.25  # of the light, about half a stop


def reversal(changes: Tensor, rng: np.random.Generator) -> Tensor:
    """How far channels fall when the light rises, which would send pixels against the slider."""
    draws = torch.from_numpy(rng.random((len(changes), 6, 1, 384), np.float32)).to(changes.device)
    hue, (vividness, level, local) = draws[:, :3], draws[:, 3:].split(1, 1)
    hue = (hue - hue.amin(1, keepdim=True)) / (hue.amax(1, keepdim=True) - hue.amin(1, keepdim=True) + 1e-6)
    colours = (1 - vividness * hue) * (1.05 * level).clamp_max(1)
    channels, illumination = colours.unbind(1), (level * local.sqrt())[:, 0]
    brighter = torch.stack(relight(TORCH, channels, illumination, level.new_tensor(STEP), channels, False), 1)
    before, after = (apply_changes(c, changes).clamp(0, 1) for c in (colours, brighter))
    return (before - after).relu().mean() / STEP


def roughness(changes: Tensor) -> Tensor:
    cells = changes.shape[-1] - 1
    return torch.stack([(changes.diff(2, axis) * cells**2).square().mean() for axis in (2, 3, 4)]).sum()


def loose_ends(changes: Tensor) -> Tensor:
    """A blown highlight must stay white, not turn grey or pink, and black must stay black."""
    return ((-changes[..., -1, -1, -1]).relu() + changes[..., 0, 0, 0].relu()).mean()
