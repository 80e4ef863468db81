"""The seeded, resumable loop that trains every network."""

import io
import math
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn
from tqdm import tqdm

from engine.core.disk import write_atomically
from engine.models.saving import serialise_weights
from engine.training.auto.flowlut_task import FlowLutTask
from engine.training.auto.meter_task import MeterTask
from engine.training.crfi_task import CrfiTask
from engine.training.crfr_task import CrfrTask
from engine.training.recipe import Recipe, TrainingError
from engine.training.starting import start_from
from engine.training.tdn_task import TdnTask

CHECKPOINT_EVERY = 250
WARM_UP = 100
GENTLER = 0.4  # of the learning rate, for weights that are trained already


class Task(Protocol):
    """What one network learns from."""

    network: Any  # made before anything else, so that its first weights depend on the seed alone
    learning_rate: float
    weight_decay: float

    def loss(self, rng: np.random.Generator, progress: float) -> Tensor: ...

    def validate(self, network: Any) -> dict[str, float]:
        """Figures on the scenes set aside, if there are any."""


TASKS: dict[str, Callable[[Recipe, torch.device], Task]] = {
    "meter": MeterTask,
    "flowlut": FlowLutTask,
    "tdn": TdnTask,
    "crfi": CrfiTask,
    "crfr": CrfrTask,
    "crfr-quick": CrfrTask,
}


def train(recipe: Recipe, output: Path, device: torch.device) -> dict[str, float]:
    """Write a running average of the weights to `output`, and return its last validation figures."""
    torch.manual_seed(recipe.seed)
    task = TASKS[recipe.model](recipe, device)
    network = task.network.to(device)
    if recipe.start:
        start_from(recipe.start, network)
    average = deepcopy(network).eval().requires_grad_(False)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99), weight_decay=task.weight_decay)
    parts: dict[str, Any] = {"network": network, "average": average, "optimiser": optimiser}
    checkpoint = output.with_name(output.name + ".checkpoint")
    done, figures = _resume(checkpoint, recipe, parts)

    bar = tqdm(range(done, recipe.steps), recipe.model, recipe.steps, initial=done, mininterval=1)
    for step in bar:
        progress = step / recipe.steps
        rate = task.learning_rate * min((step + 1) / WARM_UP, 1) * (1 + math.cos(math.pi * progress)) / 2
        optimiser.param_groups[0]["lr"] = rate * (GENTLER if recipe.start else 1)
        optimiser.zero_grad()
        # Each step has its own generator, so that a resumed run sees the batches it would have seen.
        task.loss(np.random.default_rng([recipe.seed, step]), progress).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        blend: Any = get_ema_multi_avg_fn(min(step / (step + 10), 0.995))
        blend(list(average.parameters()), list(network.parameters()), None)

        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == recipe.steps:
            with torch.no_grad():
                figures = task.validate(average)
            bar.set_postfix({name: f"{value:.4g}" for name, value in figures.items()})
            notes = {"recipe": recipe.describe(), "step": str(step + 1)}
            state = {name: part.state_dict() for name, part in parts.items()}
            buffer = io.BytesIO()
            torch.save({"recipe": recipe.describe(), "done": step + 1, "figures": figures, **state}, buffer)
            output.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(output, serialise_weights(average, notes))
            write_atomically(checkpoint, buffer.getvalue())
    return figures


def _resume(checkpoint: Path, recipe: Recipe, parts: dict[str, Any]) -> tuple[int, dict[str, float]]:
    if not checkpoint.exists():
        return 0, {}
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if saved["recipe"] != recipe.describe():
        raise TrainingError(f"{checkpoint} is from a run with other options: delete it, or change -o")
    for name, part in parts.items():
        part.load_state_dict(saved[name])
    return saved["done"], saved["figures"]
