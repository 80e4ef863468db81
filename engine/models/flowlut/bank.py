"""FlowLUT's eight tables."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.models.flowlut.priors import PRIORS, prior_changes
from engine.models.flowlut.table import LUT_SIZE


class Bank(nn.Module):
    """Each table is its prior plus smooth learnt changes. A change learnt entry by entry bands skies."""

    def __init__(self, with_priors: bool = True) -> None:
        super().__init__()
        learnt = len(PRIORS) - 1  # the identity stays as it is
        priors = torch.from_numpy(prior_changes()).permute(0, 4, 1, 2, 3)
        self.priors: Tensor
        self.register_buffer("priors", priors.contiguous() * with_priors, persistent=False)
        self.broad = nn.Parameter(torch.zeros(learnt, 3, 3, 3, 3))
        self.fine = nn.Parameter(torch.zeros(learnt, 3, 9, 9, 9))
        self.curves = nn.Parameter(torch.zeros(learnt, 3, 9))

    def blend(self, weights: Tensor, size: int = LUT_SIZE) -> Tensor:
        """The blended tables less the identity, (B, channel, blue, green, red). `size` is 33, 17 or 9.

        Looking up once in this gives the same as blending eight look-ups.
        """
        step = (LUT_SIZE - 1) // (size - 1)
        priors = self.priors[..., ::step, ::step, ::step]
        return torch.tensordot(weights, priors, 1) + self.learnt(weights, size)

    def learnt(self, weights: Tensor, size: int = LUT_SIZE) -> Tensor:
        """What the blend adds to its priors."""
        broad, fine, curves = (
            torch.tensordot(weights[:, 1:], part, 1) for part in (self.broad, self.fine, self.curves)
        )
        broad = F.interpolate(broad, fine.shape[2:], mode="trilinear", align_corners=True)
        grids = F.interpolate(broad + 0.3 * fine, (size,) * 3, mode="trilinear", align_corners=True)
        curves = F.interpolate(curves[:, None], (3, size), mode="bicubic", align_corners=True)
        red, green, blue = curves[:, 0].unbind(1)
        along = torch.broadcast_tensors(red[:, None, None], green[:, None, :, None], blue[..., None, None])
        return grids + torch.stack(along, 1)


def apply_changes(picture: Tensor, changes: Tensor) -> Tensor:
    """A trilinear look-up that gradients can pass through, one table for each picture."""
    places = (2 * picture - 1).permute(0, 2, 3, 1)[:, None]
    return picture + F.grid_sample(changes, places, padding_mode="border", align_corners=True)[:, :, 0]
