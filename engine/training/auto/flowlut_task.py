"""Teaching FlowLUT a look, on pictures that the meter has corrected."""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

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
from engine.models.small_copies import SMALL, guide_for, to_grid
from engine.models.tensor_ops import TORCH
from engine.training.auto.correcting import Analyser, corrected, read
from engine.training.auto.dice import Dice
from engine.training.auto.scoring import colour_error, harm, shot_error, validate
from engine.training.auto.shots import ShotMaker
from engine.training.auto.stock import Stock
from engine.training.losses import Lpips, rms
from engine.training.recipe import Recipe

TABLE_SIZE = 17
LATE = 0.6  # LPIPS costs far more than the rest, so it starts late and sees one picture of each batch


class Handed(NamedTuple):
    small: Tensor  # as the meter corrected it
    darkness: Tensor
    guide: Tensor  # of the photo as shot


def _looked_up(network: FlowLUT, handed: Handed) -> tuple[Tensor, Tensor, Tensor]:
    """The tables, the grid after them, and the flow's steering."""
    weights, steering = network.generator(handed.small, handed.darkness)
    changes = network.bank.blend(weights, TABLE_SIZE)
    return changes, apply_changes(to_grid(handed.small), changes), steering


def _refined(network: FlowLUT, handed: Handed, looked_up: Tensor, steering: Tensor) -> Tensor:
    lift = network.flow(to_grid(handed.small), looked_up, steering)[-1]
    return bend(TORCH, looked_up, fit_broadly(lift, handed.guide).at(handed.guide))


class FlowLutTask:
    learning_rate, weight_decay = 2e-3, 0.05

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.network = FlowLUT(recipe.without)
        self._has_flow = "flow" not in recipe.without
        for weight in self.network.flow.velocity[-1].parameters():
            weight.data *= 0.1 * self._has_flow  # from zero it would learn nothing
        self._lpips = None if "lpips" in recipe.without else Lpips(device)
        self._meter = load_weights(Meter(), shipped_path(LOOKS[current_look()].networks["meter"])).to(device)
        self._shots, self._analyse = ShotMaker(recipe, device), Analyser(self._meter, device)
        self._stock = Stock(
            recipe,
            recipe.batch or 24,
            self._shots,
            lambda views, targets: [*self._handed(views), to_grid(targets)],
        )

    def loss(self, rng: np.random.Generator, progress: float) -> Tensor:
        *parts, targets = self._stock.draw(rng)
        changes, picture, steering = _looked_up(self.network, handed := Handed(*parts))
        loss = shot_error(picture, targets) / 100 + 2 * rms(picture.clamp(0, 1) - targets).square().mean()
        loss = loss + harm(to_grid(handed.small), picture, targets) / 100
        loss = loss + 3 * reversal(changes, rng) + 2e-4 * roughness(changes) + 0.1 * loose_ends(changes)
        # The flow costs far more than the rest, so it sees only the few pictures that tables serve worst.
        errors = colour_error(picture, targets).detach()
        few = (errors + 1e-3).multinomial(max(len(errors) // 12, 1), generator=Dice(targets, rng).generator)
        picture, targets = picture[few], targets[few]
        if self._has_flow:
            picture = _refined(self.network, Handed(*(part[few] for part in handed)), picture, steering[few])
            loss = loss + colour_error(picture, targets).mean() / 200 + rms(picture - targets).square().mean()
        if self._lpips and progress >= LATE:
            with fast_precision(picture.device):
                loss = loss + 0.1 * self._lpips(picture[:1].clamp(0, 1), targets[:1]).mean()
        return loss

    def validate(self, network: FlowLUT) -> dict[str, float]:
        def edit(views: Tensor, with_flow: bool) -> Tensor:
            _, picture, steering = _looked_up(network, handed := self._handed(views))
            return _refined(network, handed, picture, steering) if with_flow else picture

        figures = validate(partial(edit, with_flow=True), self._shots)
        alone = validate(partial(edit, with_flow=False), self._shots)
        return figures | {f"{name}, tables alone": value for name, value in alone.items() if "PSNR" in name}

    @torch.no_grad()
    def _handed(self, views: Tensor) -> Handed:
        analysed = self._analyse(views, SMALL)
        needs, guide = (
            read(self._meter, analysed).limited(),
            guide_for(to_grid(analysed.colour), analysed.pivot),
        )
        return Handed(corrected(analysed, needs).clamp(0, 1), needs.darkness.flatten(), guide)
