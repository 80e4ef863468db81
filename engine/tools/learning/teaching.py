"""Teaching FlowLUT a habit: its tables, and the head that blends them."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.adjust.edit import STYLES
from engine.library.styles import style_path
from engine.models.flowlut.bank import Bank, apply_changes
from engine.models.flowlut.model import FlowLUT
from engine.models.flowlut.penalties import roughness
from engine.models.saving import load_weights
from engine.models.small_copies import SMALL
from engine.tools.learning.descent import Tick, colour_error, descend
from engine.tools.learning.examples import Example
from engine.tools.learning.fitting import fit_habit
from engine.tools.learning.lessons import FEATURES, OWN_COLOURS, Lessons, prepare_lessons

_BATCH, _LESSONS_A_STEP = 32, 2
_COARSE_UNTIL = 0.85  # a table of 9 points costs half as much as one of 17
_FIRST_LOGITS = torch.tensor([-3.0, 0, 0, 0, -1, 0, 0, 0])  # little of the tables that a look cannot reshape
_HEAD_RATE, _BANK_RATE = 4e-3, 0.015
_SMOOTHING = 2e-5
_FOREIGN_WEIGHT = 0.1  # of colours that the photo lacks: a detail too small for its small copy may have them
_LEAST_VARIANCE = 0.5


@torch.no_grad()
def learn_weights(examples: Sequence[Example], steps: int, tick: Tick) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    sides = zip(*((example.small, example.before, example.after) for example in examples), strict=True)
    smalls, before, after = (torch.from_numpy(np.stack(side)).contiguous() for side in sides)
    habit = fit_habit(smalls, before, after, lambda share: tick(0.3 * share))
    network = load_weights(FlowLUT(), style_path(STYLES[0]))
    lessons = prepare_lessons(
        habit, network.generator, smalls, _LESSONS_A_STEP * steps, rng, lambda share: tick(0.3 + 0.1 * share)
    )
    teach(network, lessons, steps, rng, lambda share: tick(0.4 + 0.6 * share))
    return {name: value.numpy() for name, value in network.state_dict().items()}


def teach(network: FlowLUT, lessons: Lessons, steps: int, rng: np.random.Generator, tick: Tick) -> None:
    bank, head = network.bank, network.generator.head
    first, last = head[0], head[-1]
    assert isinstance(first, nn.Linear) and isinstance(last, nn.Linear)
    centre, whitening = _whitening(lessons.cues)
    cues = (lessons.cues - centre) @ whitening
    for value in (*head.parameters(), *network.flow.velocity[-1].parameters()):
        value.zero_()  # the flow stays still: what it learnt for the shipped style is no part of this one
    built_in = network.generator(torch.zeros(1, 3, SMALL, SMALL))[0].log()
    first.weight = nn.Parameter(first.weight[:, FEATURES:].clone())
    _start(bank, head, rng)

    def loss(done: float) -> Tensor:
        chosen = torch.from_numpy(rng.integers(len(cues), size=_BATCH))
        weights = (head(cues[chosen]) + _FIRST_LOGITS).softmax(1)
        changes = bank.blend(weights, 9 if done < _COARSE_UNTIL else 17)
        colours = apply_changes(lessons.colours[chosen, :, None], changes)[:, :, 0]
        errors = colour_error(colours, lessons.wanted[chosen])
        error = errors[:, :OWN_COLOURS].mean() + _FOREIGN_WEIGHT * errors[:, OWN_COLOURS:].mean()
        return error + _SMOOTHING * roughness(changes[:2])

    parts = (bank, _BANK_RATE), (head, _HEAD_RATE)
    rates = [(value.requires_grad_(), rate) for part, rate in parts for value in part.parameters()]
    descend(rates, loss, steps, tick)
    unwhitened = first.weight @ whitening.T
    first.bias.sub_(unwhitened @ centre)
    first.weight = nn.Parameter(F.pad(unwhitened, (FEATURES, 0)))
    last.bias.add_(_FIRST_LOGITS - built_in)


def _start(bank: Bank, head: nn.Module, rng: np.random.Generator) -> None:
    for value in bank.parameters():
        value.zero_()
    bank.broad[-1] = -bank.priors[-1, :, ::16, ::16, ::16]  # the inversion becomes one more free table
    matrices = [value for value in head.parameters() if value.ndim == 2]
    for matrix, gain in zip(matrices, (0.5, 1.0, 0.1), strict=True):
        matrix.copy_(torch.from_numpy(rng.normal(0, gain / matrix.shape[1] ** 0.5, matrix.shape)))


def _whitening(cues: Tensor) -> tuple[Tensor, Tensor]:
    """Neighbouring quantiles say nearly the same, which slows descent. This folds into the first layer."""
    variances, axes = torch.linalg.eigh(torch.cov(cues.T.double()))
    return cues.mean(0), (axes / (variances + _LEAST_VARIANCE).sqrt()).float()
