"""Teaching FlowLUT a look, on pictures that the meter has corrected."""

import numpy as np
import torch
from torch import Tensor

from engine.core.arrays import stretched
from engine.core.guided import fit_broadly
from engine.library.weights import shipped_path
from engine.models.flowlut.bank import apply_changes
from engine.models.flowlut.model import FlowLUT
from engine.models.flowlut.penalties import loose_ends, reversal, roughness
from engine.models.flowlut.table import bend
from engine.models.looks import LOOKS, current_look
from engine.models.meter.network import Meter
from engine.models.precision import fast_precision
from engine.models.saving import load_weights
from engine.models.small_copies import SMALL, guide_for, pivot_of, to_grid
from engine.models.tensor_ops import TORCH
from engine.training.auto.correcting import Corrector, read
from engine.training.auto.scoring import shot_error, validate
from engine.training.auto.shots import ShotMaker
from engine.training.losses import Lpips, rms
from engine.training.recipe import Recipe

TABLE_SIZE = 17
LATE = 0.6  # LPIPS costs far more than the rest, so it starts late and sees one picture of each batch


class FlowLutTask:
    learning_rate, weight_decay = 2e-3, 0.05

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.network = FlowLUT(recipe.without)
        self._has_flow, self._batch = "flow" not in recipe.without, recipe.batch or 8
        if not self._has_flow:
            for weight in self.network.flow.velocity[-1].parameters():
                torch.nn.init.zeros_(weight)
        self._lpips = None if "lpips" in recipe.without else Lpips(device)
        self._meter = load_weights(Meter(), shipped_path(LOOKS[current_look()].networks["meter"])).to(device)
        self._shots, self._correct = ShotMaker(recipe, device), Corrector(device)

    def loss(self, rng: np.random.Generator, progress: float) -> Tensor:
        views, target = self._shots.draw(rng, self._batch)
        target = to_grid(target)
        changes, looked_up, picture = self._styled(self.network, views)
        # The tables must stand alone too, since they are all that a baked LUT holds.
        loss = (0.7 * shot_error(picture, target) + 0.3 * shot_error(looked_up, target)) / 100
        loss = loss + 2 * rms(picture.clamp(0, 1) - target.repeat(2, 1, 1, 1)).square().mean()
        loss = loss + 3 * reversal(changes, rng) + 2e-4 * roughness(changes) + 0.1 * loose_ends(changes)
        if self._lpips and progress >= LATE:
            with fast_precision(views.device):
                loss = loss + 0.1 * self._lpips(picture[:1].clamp(0, 1), target[:1]).mean()
        return loss

    def validate(self, network: FlowLUT) -> dict[str, float]:
        alone = validate(lambda views: self._styled(network, views)[1], self._shots)
        whole = validate(lambda views: self._styled(network, views)[2], self._shots)
        return whole | {f"{name}, tables alone": value for name, value in alone.items() if "PSNR" in name}

    def _styled(self, network: FlowLUT, views: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The tables, and the grid after them and after the flow."""
        with torch.no_grad():
            as_shot, needs = stretched(views, SMALL, SMALL), read(self._meter, views).limited()
            small = self._correct(as_shot, needs, SMALL).clamp(0, 1)
        weights, steering = network.generator(small, needs.darkness.flatten())
        changes, grid = network.bank.blend(weights, TABLE_SIZE), to_grid(small)
        picture = looked_up = apply_changes(grid, changes)
        if self._has_flow:
            guide = guide_for(to_grid(as_shot), pivot_of(as_shot))
            picture = bend(
                TORCH, picture, fit_broadly(network.flow(grid, picture, steering)[-1], guide).at(guide)
            )
        return changes, looked_up, picture
