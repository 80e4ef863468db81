"""The colour quantiles that tell a network about the whole of a photo."""

import numpy as np
import torch
from torch import Tensor

from engine.models.small_copies import GRID

_QUANTILES = (0.001, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999)
QUANTILE_COUNT = 7 * len(_QUANTILES)


def colour_quantiles(small: Tensor) -> Tensor:
    """(B, QUANTILE_COUNT), of each channel, the brightest and the darkest, and two colour differences."""
    red, green, blue = (sample := small[..., ::2, ::2].flatten(2)).unbind(1)
    differences = red - green + 0.5, blue - green + 0.5
    planes = torch.stack([red, green, blue, sample.amax(1), sample.amin(1), *differences], 1)
    in_numpy = planes.is_cpu and not torch.compiler.is_exporting()  # its sort is far faster, for training
    ordered = torch.from_numpy(np.sort(planes.numpy())) if in_numpy else planes.sort().values
    return ordered[..., [round(share * (GRID * GRID - 1)) for share in _QUANTILES]].flatten(1)
