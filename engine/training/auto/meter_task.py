"""Teaching the meter, by the pictures that its sliders give."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from engine.core.arrays import stretched
from engine.core.guided import smoothstep
from engine.models.meter.network import SUMMARY, Meter
from engine.models.meter.reading import Needs, brightness_of
from engine.models.meter.statistics import FILE_FACT_COUNT
from engine.models.small_copies import GRID
from engine.training.auto.correcting import Analysed, Analyser, corrected, read
from engine.training.auto.scoring import harm, shot_error, validate
from engine.training.auto.shots import ShotMaker
from engine.training.auto.stock import Stock
from engine.training.recipe import Recipe, TrainingError
from engine.training.starting import start_from

PRETRAINED = "mobilenetv3_large_100.ra_in1k"
_BADLY_DARK = (0.55, 1.5)  # of missing brightness: from under two stops to five
_SIDE = 16  # of the pixels that are compared
_SLIDER_COST = 0.15  # in ΔE, so that of two ways to one picture it takes the plainer


@torch.no_grad()
def take_pretrained(backbone: nn.Module) -> None:
    """Downloads ImageNet's weights on first use."""
    try:
        import timm
    except ImportError as error:
        raise TrainingError('the meter needs the train extra: pip install ".[train]"') from error
    layers = [*timm.create_model(PRETRAINED, pretrained=True).eval().modules()]
    convolutions = (
        fuse_conv_bn_eval(layer, after) if isinstance(after, nn.BatchNorm2d) else layer
        for layer, after in pairwise(layers)
        if isinstance(layer, nn.Conv2d)
    )
    for own in (layer for layer in backbone.modules() if isinstance(layer, nn.Conv2d)):
        own.load_state_dict(next(convolutions).state_dict())


def _hints(needs: Needs, results: Tensor, targets: Tensor) -> Tensor:
    """Until it can tell a cast from a colour, or haze from a pale scene, the error has almost no slope."""
    casts = ((results.mean((2, 3)) + 0.02) / (targets.mean((2, 3)) + 0.02)).clamp_min(0.1).log().var(1)
    black, wanted = (one.detach().amin(1).flatten(1).quantile(0.02, 1) for one in (results, targets))
    dehaze = needs.dehaze.flatten()
    return 60 * (casts + 1e-5).sqrt().mean() + 8 * (dehaze - dehaze.detach() - (black - wanted)).abs().mean()


class MeterTask:
    learning_rate, weight_decay = 2e-3, 0.3

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.network = meter = Meter()
        if recipe.start:  # the shots are made before the loop would load it
            start_from(recipe.start, meter)
        else:
            take_pretrained(meter.backbone)
        self._shots, self._analyse = ShotMaker(recipe, device), Analyser(meter, device)
        self._stock = Stock(recipe, recipe.batch or 64, self._shots, self._prepare)
        spread, meter.centre = torch.std_mean(self._stock.parts[0][..., :SUMMARY].flatten(0, 1).float(), 0)
        meter.log_scale = -(spread + 0.02).log()
        weights = meter.state_dict()
        weights["tones.0.weight"][:, -FILE_FACT_COUNT:] = 0  # shots are no files, so these never vary
        weights["head.3.weight"][:] = weights["head.3.bias"][:] = 0

    def loss(self, rng: np.random.Generator, progress: float) -> Tensor:
        *parts, targets = self._stock.draw(rng)
        free = read(self.network, analysed := Analysed(*parts))
        limited = free.limited()
        past = sum((raw - held.detach()).square().mean() for raw, held in zip(free, limited, strict=True))
        limited = limited._replace(dehaze=limited.dehaze.clamp_min(0.02))  # at 0 it has no slope
        # A need that is past its end is still told which way to go.
        needs = Needs(*(raw + (held - raw).detach() for raw, held in zip(free, limited, strict=True)))
        darkness = smoothstep(brightness_of(targets) - brightness_of(analysed.colour), *_BADLY_DARK)
        darkness_error = (free.darkness - torch.where(darkness > 0, darkness, -0.05)).abs().mean()
        results, sliders = corrected(analysed, needs), torch.cat(needs[3:], 1).abs().sum(1).mean()
        error = shot_error(analysed.colour, results, targets) + (1 - progress) * _hints(
            needs, results, targets
        )
        error = error + harm(analysed.colour, results, targets)
        return (error + 20 * past + 5 * darkness_error + _SLIDER_COST * sliders) / 10

    def validate(self, network: Meter) -> dict[str, float]:
        def edit(views: Tensor) -> Tensor:
            analysed = self._analyse(views, GRID)
            return corrected(analysed, read(network, analysed).restrained())

        return validate(edit, self._shots)

    def _prepare(self, views: Tensor, targets: Tensor) -> list[Tensor]:
        return [*self._analyse(views, _SIDE), stretched(targets, _SIDE, _SIDE)]
