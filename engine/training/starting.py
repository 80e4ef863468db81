"""Going on from weights that are trained already."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load
from torch import nn

from engine.models.saving import load_completed
from engine.training.recipe import TrainingError


def start_from(path: Path, network: nn.Module) -> None:
    try:
        load_completed(network, load(path.read_bytes()))
    except (RuntimeError, SafetensorError) as error:
        raise TrainingError(f"{path} does not hold weights of this model") from error
