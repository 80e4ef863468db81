"""Where on a rectified flow each sample of a batch is taken."""

import numpy as np
import torch
from torch import Tensor


def draw_times(
    rng: np.random.Generator, batch: int, shortcuts: int, midway: int, device: torch.device
) -> tuple[Tensor, Tensor]:
    """t and d. First come the shortcuts, then points midway; the rest start at 0, as photos do in use."""
    t, d = np.zeros((2, batch), np.float32)
    d[:shortcuts] = rng.choice([0.25, 0.5, 1.0], shortcuts)
    t[:shortcuts] = np.floor(rng.random(shortcuts) / d[:shortcuts]) * d[:shortcuts]
    t[shortcuts : shortcuts + midway] = rng.random(midway)
    return torch.from_numpy(t).to(device), torch.from_numpy(d).to(device)
