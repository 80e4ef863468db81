"""The distance between colours that learning minimises, and its optimiser."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

Tick = Callable[[float], None]  # takes the share that is done, and raises to cancel

# How Lab moves with sRGB at mid grey, with CIEDE2000's stretch of a, over 100.
TO_LAB = torch.tensor([[0.21, 0.62, 0.07], [1.3, -1.95, 0.65], [0.35, 1.05, -1.4]])


def unclipped(wanted: Tensor, colours: Tensor) -> Tensor:
    """`wanted`, such that going past a value that was clipped costs nothing."""
    past = ((wanted > 0.995) & (colours > wanted)) | ((wanted < 0.005) & (colours < wanted))
    return torch.where(past, colours, wanted)


def colour_error(colours: Tensor, wanted: Tensor) -> Tensor:
    """Roughly ΔE2000 over 100, from (B, 3, N) to (B, N)."""
    error = colours - unclipped(wanted, colours.detach())
    chroma = (TO_LAB[1:] @ wanted).square().sum(1).sqrt()
    light, a, b = (TO_LAB @ error).square().unbind(1)
    return (light + (a + b) / (1 + 2.5 * chroma).square() + 1e-5).sqrt()


def descend(
    rates: Sequence[tuple[Tensor, float]], loss: Callable[[float], Tensor], steps: int, tick: Tick
) -> None:
    """Adam, with a short rise and a cosine fall. `torch.optim` would spend a second importing a compiler."""
    values = [value for value, _ in rates]
    means, squares = ([torch.zeros_like(value) for value in values] for _ in range(2))
    for step in range(1, steps + 1):
        tick(step / steps)
        with torch.enable_grad():
            slopes = torch.autograd.grad(loss(step / steps), values)
        pace = min(step / 20, 1) * (1 + math.cos(math.pi * step / (steps + 1))) / 2
        pace *= math.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        for (value, rate), slope, mean, square in zip(rates, slopes, means, squares, strict=True):
            mean.lerp_(slope, 0.1)
            square.lerp_(slope.square(), 0.01)
            value.data.addcdiv_(mean, square.sqrt().add_(1e-9), value=-rate * pace)
