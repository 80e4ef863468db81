"""Networks in and out of safetensors files, which cannot run code."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from safetensors.torch import load, save
from torch import Tensor, nn

Network = TypeVar("Network", bound=nn.Module)


def load_completed(network: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """A part that was added since the weights were saved is given zeros, with which it does nothing."""
    zeros = {name: 0 * value for name, value in network.named_parameters()}
    network.load_state_dict(network.state_dict() | zeros | {**weights})


def load_weights(network: Network, path: Path) -> Network:
    network.load_state_dict(load(path.read_bytes()))
    return network.eval().requires_grad_(False)


def serialise_weights(network: nn.Module, notes: dict[str, str]) -> bytes:
    return save({name: value.cpu().contiguous() for name, value in network.state_dict().items()}, notes)
