"""FlowLUT's eight tables."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.flowlut.priors import PRIORS, lattice
from engine.render.look import LUT_SIZE


class Bank(nn.Module):
    """Each table is its prior plus smooth learnt changes. A change learnt entry by entry bands skies."""

    def __init__(self, with_priors: bool = True) -> None:
        super().__init__()
        colours, learnt = lattice(LUT_SIZE), len(PRIORS) - 1  # the identity stays as it is
        priors = torch.stack([prior(colours) - colours for prior in PRIORS.values()]).permute(0, 4, 1, 2, 3)
        self.priors: Tensor
        self.register_buffer("priors", priors.contiguous() * with_priors, persistent=False)
        self.broad = nn.Parameter(torch.zeros(learnt, 3, 3, 3, 3))
        self.fine = nn.Parameter(torch.zeros(learnt, 3, 9, 9, 9))
        self.curves = nn.Parameter(torch.zeros(learnt, 3, 9))

    def changes(self, size: int = LUT_SIZE) -> Tensor:
        """The tables less the identity, (8, channel, blue, green, red). `size` is 33, 17 or 9."""
        grids = sum(
            F.interpolate(grid, (size,) * 3, mode="trilinear", align_corners=True)
            for grid in (self.broad, 0.3 * self.fine)
        )
        curves = F.interpolate(self.curves[:, None], (3, size), mode="bicubic", align_corners=True)
        red, green, blue = curves[:, 0].unbind(1)
        along = torch.broadcast_tensors(red[:, None, None], green[:, None, :, None], blue[..., None, None])
        learnt = F.pad(grids + torch.stack(along, 1), (0, 0) * 4 + (1, 0))
        step = (LUT_SIZE - 1) // (size - 1)
        return self.priors[..., ::step, ::step, ::step] + learnt

    def blend(self, weights: Tensor, size: int = LUT_SIZE) -> Tensor:
        """Blending the tables and looking up once gives the same as blending eight look-ups."""
        return torch.tensordot(weights, self.changes(size), 1)


def apply_changes(picture: Tensor, changes: Tensor) -> Tensor:
    """A trilinear look-up that gradients can pass through, one table for each picture."""
    places = (2 * picture - 1).permute(0, 2, 3, 1)[:, None]
    return picture + F.grid_sample(changes, places, padding_mode="border", align_corners=True)[:, :, 0]
