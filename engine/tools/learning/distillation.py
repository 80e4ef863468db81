"""Training FlowLUT to imitate a retouch model: its tables, and the head that blends them."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.optim.adam import adam

from engine.models.flowlut.bank import apply_changes
from engine.models.flowlut.model import FlowLUT
from engine.models.flowlut.penalties import roughness
from engine.models.meter.reading import METERED
from engine.models.small_copies import SMALL
from engine.tools.learning.examples import Example
from engine.tools.learning.fitting import TO_LAB, fit_retouch_model, lab_error
from engine.tools.learning.habits import find_ignored, find_toning
from engine.tools.learning.report import OnProgress
from engine.tools.learning.retouch_model import RetouchModel
from engine.tools.learning.training_set import FEATURES, OWN_COLOURS, TrainingSet, make_training_set

_BATCH, _PHOTOS_A_STEP, _WARM_UP = 32, 2, 20
_COARSE_UNTIL = 0.85  # a table of 9 points costs half as much as one of 17
_FIRST_LOGITS = torch.tensor([-3.0, 0, 0, 0, -1, 0, 0, 0])  # little of the tables that a look cannot reshape
_HEAD_RATE, _BANK_RATE = 4e-3, 0.015
_SMOOTHING = 2e-5
_FOREIGN_WEIGHT = 0.1  # of colours that the photo lacks: a detail too small for its small copy may have them
_LEAST_VARIANCE = 0.5

_Explanation = tuple[float, Sequence[float], RetouchModel, Tensor]


@torch.no_grad()
def learn_weights(examples: Sequence[Example], steps: int, progress: OnProgress) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    # Rules on a photo's statistics can follow a formula more closely than the meter does.
    choices = sorted({tuple(find_ignored(examples)), (1.0,) * len(METERED)})
    fits: list[_Explanation] = []

    def tell(share: float) -> None:
        progress(0.3 * (len(fits) + share) / len(choices))

    for choice in choices:
        fits.append(_explained(examples, choice, tell))
    _, ignored, model, smalls = min(fits, key=lambda fit: fit[0])
    count = _PHOTOS_A_STEP * steps
    photos = make_training_set(model, smalls, count, rng, lambda share: progress(0.3 + 0.1 * share))
    network = _distil(photos, steps, rng, lambda share: progress(0.4 + 0.6 * share))
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    return weights | {"ignored": np.array(ignored, np.float32), "grey_toning": find_toning(examples)}


def _explained(examples: Sequence[Example], ignored: Sequence[float], progress: OnProgress) -> _Explanation:
    """The retouch model that follows this much of the meter, led by how far it is from the pairs."""
    sides = zip(*((one.small(ignored), one.before(ignored), one.after) for one in examples), strict=True)
    smalls, before, after = (torch.from_numpy(np.stack(side)).contiguous() for side in sides)
    model = fit_retouch_model(smalls, before, after, progress)
    return lab_error(model.apply(before, smalls), after).norm(dim=1).mean().item(), ignored, model, smalls


def _distil(photos: TrainingSet, steps: int, rng: np.random.Generator, progress: OnProgress) -> FlowLUT:
    torch.default_generator.manual_seed(0)  # for the convolutions, which go unused but are saved
    network = FlowLUT()
    bank, head = network.bank, network.generator.head
    first, last = head[0], head[-1]
    assert isinstance(first, nn.Linear) and isinstance(last, nn.Linear)
    centre, whitening = _whitening(photos.quantiles)
    inputs = (photos.quantiles - centre) @ whitening
    for value in (
        *head.parameters(),
        *network.generator.context.parameters(),
        *network.flow.velocity[-1].parameters(),
    ):
        value.zero_()  # the flow stays still
    built_in = network.generator(torch.zeros(1, 3, SMALL, SMALL), torch.zeros(1)).weights[0].log()
    first.weight = nn.Parameter(first.weight[:, FEATURES:].clone())
    bank.broad[-1] = -bank.priors[-1, :, ::16, ::16, ::16]  # the inversion becomes one more free table
    matrices = [value for value in head.parameters() if value.ndim == 2]
    for matrix, gain in zip(matrices, (0.5, 1.0, 0.1), strict=True):
        matrix.copy_(torch.from_numpy(rng.normal(0, gain / matrix.shape[1] ** 0.5, matrix.shape)))

    step_bank, step_head = _optimiser(bank), _optimiser(head)
    for step in range(1, steps + 1):
        progress(step / steps)
        chosen = torch.from_numpy(rng.integers(len(inputs), size=_BATCH))
        with torch.enable_grad():
            weights = (head(inputs[chosen]) + _FIRST_LOGITS).softmax(1)
            changes = bank.blend(weights, 9 if step / steps < _COARSE_UNTIL else 17)
            _loss(changes, photos.colours[chosen], photos.wanted[chosen]).backward()
        pace = min(step / _WARM_UP, 1) * (1 + math.cos(math.pi * step / (steps + 1))) / 2
        step_bank(pace * _BANK_RATE)
        step_head(pace * _HEAD_RATE)

    unwhitened = first.weight @ whitening.T
    first.bias.sub_(unwhitened @ centre)
    first.weight = nn.Parameter(F.pad(unwhitened, (FEATURES, 0)))
    last.bias.add_(_FIRST_LOGITS - built_in)
    return network


def _loss(changes: Tensor, colours: Tensor, wanted: Tensor) -> Tensor:
    """Roughly ΔE2000 over 100, and a little for tables that are not smooth."""
    light, a, b = lab_error(apply_changes(colours[:, :, None], changes)[:, :, 0], wanted).square().unbind(1)
    chroma = (TO_LAB[1:] @ wanted).square().sum(1).sqrt()
    errors = (light + (a + b) / (1 + 2.5 * chroma).square() + 1e-5).sqrt()
    error = errors[:, :OWN_COLOURS].mean() + _FOREIGN_WEIGHT * errors[:, OWN_COLOURS:].mean()
    return error + _SMOOTHING * roughness(changes[:2])


def _optimiser(module: nn.Module) -> Callable[[float], None]:
    """Steps at a given learning rate. The class `torch.optim.Adam` spends seconds importing a compiler."""
    values: list[Any] = list(module.parameters())
    means, squares = ([torch.zeros_like(value) for value in values] for _ in range(2))
    counts = [torch.zeros(()) for _ in values]
    update = partial(adam, amsgrad=False, beta1=0.9, beta2=0.99, weight_decay=0, eps=1e-9, maximize=False)

    def step(rate: float) -> None:
        update(values, [value.grad for value in values], means, squares, [], counts, lr=rate, fused=True)
        module.zero_grad()

    return step


def _whitening(quantiles: Tensor) -> tuple[Tensor, Tensor]:
    """Neighbouring quantiles say nearly the same, which slows descent. This folds into the first layer."""
    variances, axes = torch.linalg.eigh(torch.cov(quantiles.T.double()))
    return quantiles.mean(0), (axes / (variances + _LEAST_VARIANCE).sqrt()).float()
