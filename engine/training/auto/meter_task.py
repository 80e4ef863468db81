"""Teaching the meter, by the pictures that its sliders give."""

import numpy as np
import torch
from torch import Tensor, nn

from engine.core.arrays import stretched
from engine.core.guided import smoothstep
from engine.models.meter.backbone import ScaledConv
from engine.models.meter.network import Meter
from engine.models.meter.reading import Needs, brightness_of
from engine.models.meter.statistics import FILE_FACT_COUNT
from engine.models.small_copies import GRID, SMALL, to_grid
from engine.training.auto.correcting import Corrector, read
from engine.training.auto.scoring import shot_error, validate
from engine.training.auto.shots import ShotMaker
from engine.training.recipe import Recipe, TrainingError

PRETRAINED = "mobilenetv3_large_100.ra_in1k"
_BADLY_DARK = (0.55, 1.5)  # of missing brightness: from under two stops to five
_FIXED_LAYERS = 8  # edges and textures need no teaching, and take most of the time
_SLIDER_COST = 0.15  # in ΔE, so that of two ways to one picture it takes the plainer


@torch.no_grad()
def take_pretrained(backbone: nn.Module) -> None:
    """Downloads ImageNet's weights on first use."""
    try:
        import timm
    except ImportError as error:
        raise TrainingError('the meter needs the train extra: pip install ".[train]"') from error
    layers = iter(
        layer
        for layer in timm.create_model(PRETRAINED, pretrained=True).modules()
        if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)
    )
    for own in (layer for layer in backbone.modules() if isinstance(layer, nn.Conv2d)):
        state = next(layers).state_dict()
        if isinstance(own, ScaledConv):
            norm = next(layers).state_dict()
            gain = norm["weight"] / (norm["running_var"] + 1e-5).sqrt()
            state |= {"gain": gain.view(-1, 1, 1, 1), "bias": norm["bias"] - gain * norm["running_mean"]}
        own.load_state_dict(state)


def _hints(needs: Needs, results: Tensor, targets: Tensor) -> Tensor:
    """Until it can tell a cast from a colour, or haze from a pale scene, the error has almost no slope."""
    casts = ((results.mean((2, 3)) + 0.02) / (targets.mean((2, 3)) + 0.02)).clamp_min(0.1).log().var(1)
    black, wanted = (one.detach().amin(1).flatten(1).quantile(0.02, 1) for one in (results, targets))
    dehaze = needs.dehaze.flatten()
    return 600 * casts.mean() + 25 * (dehaze - dehaze.detach() - (black - wanted)).square().mean()


class MeterTask:
    learning_rate, weight_decay = 6e-4, 0.05

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.network = Meter()
        if not recipe.start:
            take_pretrained(self.network.backbone)
        self.network.backbone[:_FIXED_LAYERS].requires_grad_(False)
        for layer in self.network.backbone.modules():
            if isinstance(layer, nn.Conv2d) and layer.groups > 1:  # whose gradients are very slow on a CPU
                layer.requires_grad_(False)
        weights = self.network.state_dict()
        weights["tones.0.weight"][:, -FILE_FACT_COUNT:] = weights["head.3.weight"][:] = weights[
            "head.3.bias"
        ][:] = 0
        self._shots, self._correct = ShotMaker(recipe, device), Corrector(device)
        self._batch = recipe.batch or 12

    def loss(self, rng: np.random.Generator, progress: float) -> Tensor:
        views, target = self._shots.draw(rng, self._batch)
        small, free = stretched(views, SMALL, SMALL), read(self.network, views)
        # A need that is past its end is still told which way to go.
        limited = free.limited()
        limited = limited._replace(dehaze=limited.dehaze.clamp_min(0.02))  # at 0 it has no slope
        needs = Needs(*(raw + (held - raw).detach() for raw, held in zip(free, limited, strict=True)))
        past = sum(
            (raw - held.detach()).square().mean() for raw, held in zip(free, free.limited(), strict=True)
        )
        darkness = smoothstep(brightness_of(target).repeat(2, 1, 1, 1) - brightness_of(small), *_BADLY_DARK)
        darkness_error = (free.darkness - torch.where(darkness > 0, darkness, -0.05)).abs().mean()
        sliders = torch.cat(needs[3:], 1).abs().sum(1).mean()
        results, target = self._correct(small, needs, GRID), to_grid(target)
        error = shot_error(results, target) + (1 - progress) ** 3 * _hints(
            needs, results, target.repeat(2, 1, 1, 1)
        )
        return (error + 20 * past + 5 * darkness_error + _SLIDER_COST * sliders) / 10

    def validate(self, network: Meter) -> dict[str, float]:
        def edit(views: Tensor) -> Tensor:
            return self._correct(stretched(views, SMALL, SMALL), read(network, views).limited(), GRID)

        return validate(edit, self._shots)
