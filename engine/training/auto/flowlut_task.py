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
from engine.models.meter.reading import Needs
from engine.models.precision import fast_precision
from engine.models.saving import load_weights
from engine.models.small_copies import SMALL, guide_for, to_grid
from engine.models.tensor_ops import TORCH
from engine.training.auto.correcting import Analyser, corrected, read
from engine.training.auto.scoring import colour_error, validate
from engine.training.auto.shots import ShotMaker
from engine.training.auto.stock import Stock
from engine.training.losses import Lpips, rms
from engine.training.recipe import Recipe

TABLE_SIZE = 17
LATE = 0.5  # the flow and LPIPS cost far more than the rest, so they start late and see a few pictures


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


def _error(pictures: Tensor, targets: Tensor) -> Tensor:
    shown = torch.lerp(pictures.clamp(0, 1), pictures, 0.1)  # so that a clipped value can come back
    root = rms(shown - targets)
    return (root + 2 * root.square() + colour_error(pictures, targets) / 200).mean()


class FlowLutTask:
    learning_rate, weight_decay = 2e-3, 0.05

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.network = FlowLUT(recipe.without)
        self._has_flow = "flow" not in recipe.without
        for weight in self.network.flow.velocity[-1].parameters():
            weight.data *= 0.02 * self._has_flow  # from zero it would learn nothing
        # Left on, the generator's restraint would switch off the untrained tables for good.
        self.network.state_dict()["generator.context.4.bias"][0] = -10
        # The meter has never been under water, and a table cannot undo what it would get wrong there.
        self.network.state_dict()["ignored"][:] = self._ignores_meter = recipe.water
        self._goes_on = recipe.start is not None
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
        if not self._ignores_meter:
            # IllumFlow has finished a badly dark photo, and more would make a series of them flicker.
            targets = torch.lerp(targets, to_grid(handed.small), handed.darkness.view(-1, 1, 1, 1))
        # Asked to bring two shots together too, as the meter is, it would flatten both.
        loss = _error(picture, targets)
        loss = loss + 3 * reversal(changes, rng) + 2e-4 * roughness(changes) + 0.1 * loose_ends(changes)
        if self._has_flow and (progress >= LATE or self._goes_on):
            few = slice(max(len(targets) // 12, 1))
            picture = _refined(
                self.network, Handed(*(part[few] for part in handed)), picture[few].detach(), steering[few]
            )
            loss = loss + 0.5 * _error(picture, targets[few])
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
            read(self._meter, analysed).restrained(),
            guide_for(to_grid(analysed.colour), analysed.pivot),
        )
        if self._ignores_meter:
            nothing = Needs(*(0 * need for need in needs))
            needs = nothing._replace(brightness=needs.brightness * needs.darkness, darkness=needs.darkness)
        return Handed(corrected(analysed, needs).clamp(0, 1), needs.darkness.flatten(), guide)
