"""Teaching FlowLUT a look."""

import numpy as np
import torch
from torch import Tensor

from engine.core.guided import fit_broadly
from engine.models.flowlut.bank import apply_changes
from engine.models.flowlut.model import FlowLUT
from engine.models.flowlut.penalties import loose_ends, reversal, roughness
from engine.models.flowlut.table import bend
from engine.models.precision import fast_precision
from engine.models.small_copies import guide_for, pivot_of, to_grid
from engine.models.tensor_ops import TORCH
from engine.training.look_pairs import LookPairs
from engine.training.losses import Lpips, psnr, rms
from engine.training.recipe import Recipe

BATCH, TABLE_SIZE = 32, 17
# The flow and LPIPS cost far more than the rest, so they start late and see a few pictures of each batch.
LATE, FLOW_BATCH, LPIPS_BATCH = 0.6, 6, 1


def _error(picture: Tensor, target: Tensor) -> Tensor:
    """The root keeps pulling on a photo that is nearly right; the square makes a doubtful look hedge."""
    root = rms(_shown(picture) - target)
    return (root + 4 * root.square()).mean()


def _shown(picture: Tensor) -> Tensor:
    """Clamped as it will be seen, with a slope left so that a clipped value can come back."""
    return torch.lerp(picture.clamp(0, 1), picture, 0.1)


def _refined(network: FlowLUT, small: Tensor, looked_up: Tensor) -> Tensor:
    grid = to_grid(small)
    guide = guide_for(grid, pivot_of(small))
    return bend(TORCH, looked_up, fit_broadly(network.flow(grid, looked_up)[-1], guide).at(guide))


class FlowLutTask:
    learning_rate, weight_decay = 2e-3, 0.05

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.network = FlowLUT(recipe.without)
        self._without = recipe.without
        self._lpips = None if "lpips" in recipe.without else Lpips(device)
        self._pairs = LookPairs(recipe, device)

    def loss(self, rng: np.random.Generator, progress: float) -> Tensor:
        small, target = self._pairs.draw(rng, BATCH)
        target = to_grid(target)
        changes = self.network.bank.blend(self.network.generator(small), TABLE_SIZE)
        picture = apply_changes(to_grid(small), changes)
        loss = _error(picture, target)
        loss = loss + 3 * reversal(changes, rng) + 2e-4 * roughness(changes) + 0.1 * loose_ends(changes)
        if progress < LATE:
            return loss
        if "flow" not in self._without:
            picture = _refined(self.network, small[:FLOW_BATCH], picture[:FLOW_BATCH])
            loss = loss + 0.3 * _error(picture, target[:FLOW_BATCH])
        if self._lpips:
            with fast_precision(small.device):
                perceived = self._lpips(_shown(picture[:LPIPS_BATCH]), target[:LPIPS_BATCH])
            loss = loss + 0.1 * perceived.mean()
        return loss

    def validate(self, network: FlowLUT) -> dict[str, float]:
        figures = {}
        for name, (small, target) in self._pairs.aside.items():
            picture = apply_changes(to_grid(small), network.bank.blend(network.generator(small), TABLE_SIZE))
            target = to_grid(target)
            refined = picture if "flow" in self._without else _refined(network, small, picture)
            if name == "finished":
                figures["finished moves"] = 255 * rms(refined.clamp(0, 1) - target).mean().item()
            else:
                figures[f"{name} PSNR"] = psnr(refined, target).mean().item()
                figures[f"{name}, tables alone"] = psnr(picture, target).mean().item()
        return figures
