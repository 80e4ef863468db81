"""Networks in and out of safetensors files, which cannot run code."""

from pathlib import Path
from typing import TypeVar

from safetensors.torch import load, save
from torch import nn

Network = TypeVar("Network", bound=nn.Module)


def load_weights(network: Network, path: Path) -> Network:
    network.load_state_dict(load(path.read_bytes()))
    return network.eval().requires_grad_(False)


def serialise_weights(network: nn.Module, notes: dict[str, str]) -> bytes:
    return save({name: value.cpu().contiguous() for name, value in network.state_dict().items()}, notes)
