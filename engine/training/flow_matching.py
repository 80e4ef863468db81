"""What a rectified flow with shortcuts is asked at each step of training, and what it should answer."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

Velocity = Callable[[Tensor, Tensor, Tensor], Tensor]


@torch.no_grad()
def _two_half_steps(velocity: Velocity, state: Tensor, t: Tensor, step: Tensor) -> Tensor:
    """The target of the shortcut consistency loss: one step must equal the mean of its two halves."""
    half = step / 2
    d = torch.where(half > 0.2, half, 0)  # the shortest steps follow the flow itself
    first = velocity(state, t, d)
    second = velocity(state + half.view(-1, 1, 1, 1) * first, t + half, d)
    return (first + second) / 2


def draw_flow(
    velocity: Velocity, start: Tensor, end: Tensor, shortcuts: int, midway: int, rng: np.random.Generator
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The state, t, d and target velocity of each sample. `velocity` is given only the shortcuts.

    First come the shortcuts, then points midway; the rest start at 0, as photos do in use.
    """
    times, steps = np.zeros((2, len(start)), np.float32)
    steps[:shortcuts] = rng.choice([0.25, 0.5, 1.0], shortcuts)
    times[:shortcuts] = np.floor(rng.random(shortcuts) / steps[:shortcuts]) * steps[:shortcuts]
    times[shortcuts : shortcuts + midway] = rng.random(midway)
    t, d = start.new_tensor(times), start.new_tensor(steps)
    state, target = torch.lerp(start, end, t.view(-1, 1, 1, 1)), end - start
    if shortcuts:
        target[:shortcuts] = _two_half_steps(velocity, state[:shortcuts], t[:shortcuts], d[:shortcuts])
    return state, t, d, target
