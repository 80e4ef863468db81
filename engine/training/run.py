"""From a recipe to a weight file."""

from collections.abc import Callable
from pathlib import Path

import torch

from engine.training.crfi_task import CrfiTask
from engine.training.crfr_task import CrfrTask
from engine.training.flowlut_task import FlowLutTask
from engine.training.loop import Task, train
from engine.training.recipe import Recipe
from engine.training.tdn_task import TdnTask

TASKS: dict[str, Callable[[Recipe, torch.device], Task]] = {
    "flowlut": FlowLutTask,
    "tdn": TdnTask,
    "crfi": CrfiTask,
    "crfr": CrfrTask,
    "crfr-quick": CrfrTask,
}


def run_recipe(recipe: Recipe, output: Path, device: torch.device) -> dict[str, float]:
    return train(TASKS[recipe.model](recipe, device), recipe, output, device)
