"""The eight transforms that FlowLUT's tables start from."""

from collections.abc import Callable

import torch
from torch import Tensor


def lattice(size: int) -> Tensor:
    """Every colour of a table, (blue, green, red, 3)."""
    blue, green, red = torch.meshgrid(*[torch.linspace(0, 1, size)] * 3, indexing="ij")
    return torch.stack([red, green, blue], -1)


def _saturate(colours: Tensor) -> Tensor:
    """Raises HSV's saturation, keeping hue and value."""
    value, darkest = colours.amax(-1, keepdim=True), colours.amin(-1, keepdim=True)
    return value - (value - colours) * (1 + 0.3 * darkest / value.clamp_min(1e-6))


PRIORS: dict[str, Callable[[Tensor], Tensor]] = {
    "identity": lambda colours: colours,
    "contrast": lambda colours: colours**1.25,
    "warm": lambda colours: colours * colours.new_tensor([1.1, 1.0, 0.9]),
    "cool": lambda colours: colours * colours.new_tensor([0.9, 1.0, 1.1]),
    "saturation": _saturate,
    "brightness": lambda colours: colours * 1.25,
    "s-curve": lambda colours: 0.5 + 0.5 * torch.sin(torch.pi * (colours - 0.5)),
    "inversion": lambda colours: 1 - colours,
}
