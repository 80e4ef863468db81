"""Teaching TDN that a dark and a bright picture of one scene share their reflectance."""

import numpy as np
import torch
from torch import Tensor

from engine.models.illumflow.illumination import DARKEST
from engine.models.illumflow.tdn import TDN
from engine.models.small_copies import brightest, luma, to_grid
from engine.training.light_pairs import Batch, LightPairs
from engine.training.recipe import Recipe

BATCH = 8
LOSS_WEIGHTS = {"reflectance": 0.1, "cross": 0.001, "roughness": 0.1, "anchor": 0.3}


def _roughness(illumination: Tensor, reflectance: Tensor) -> Tensor:
    """Of log L, so that a dark picture counts as much as a bright one. It is forgiven where R has an edge."""
    light, surface = illumination.log(), luma(reflectance.detach())
    across, down = (
        (light.diff(dim=d).abs() * (-10 * surface.diff(dim=d).abs()).exp()).mean() for d in (2, 3)
    )
    return across + down


def _losses(network: TDN, batch: Batch) -> dict[str, Tensor]:
    pictures = to_grid(torch.cat([batch.dark, batch.bright]))
    illumination = network(pictures)
    reflectance = pictures / illumination
    (low, high), (r_low, r_high) = pictures.chunk(2), reflectance.chunk(2)
    l_low, l_high = illumination.chunk(2)
    return {
        "reflectance": (r_low - r_high.detach()).abs().mean(),
        "cross": (r_low * l_high - high).abs().mean() + (r_high * l_low - low).abs().mean(),
        "roughness": _roughness(illumination, reflectance),
        # R is the photo over L, so reconstruction is exact, and something else must fix L's scale.
        "anchor": (illumination / brightest(pictures).clamp_min(DARKEST)).log().square().mean(),
    }


class TdnTask:
    learning_rate, weight_decay = 3e-3, 0.01

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.network = TDN()
        self._pairs = LightPairs(recipe, device)

    def loss(self, rng: np.random.Generator, progress: float) -> Tensor:
        losses = _losses(self.network, self._pairs.draw(rng, BATCH))
        return torch.stack([weight * losses[name] for name, weight in LOSS_WEIGHTS.items()]).sum()

    def validate(self, network: TDN) -> dict[str, float]:
        if self._pairs.aside is None:
            return {}
        return {name: loss.item() for name, loss in _losses(network, self._pairs.aside).items()}
