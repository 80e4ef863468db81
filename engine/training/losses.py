"""Differentiable distances between batches of pictures, (B, C, H, W), one value for each picture."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

Velocity = Callable[[Tensor, Tensor, Tensor], Tensor]


def rms(error: Tensor) -> Tensor:
    """Unlike the mean square, this keeps pulling on a picture that is nearly right."""
    return (error.square().mean((1, 2, 3)) + 1e-6).sqrt()


def psnr(picture: Tensor, target: Tensor) -> Tensor:
    return -10 * (picture.clamp(0, 1) - target).square().mean((1, 2, 3)).clamp_min(1e-10).log10()


def match_mean(picture: Tensor, target: Tensor) -> Tensor:
    return (
        picture * target.mean((1, 2, 3), keepdim=True) / picture.mean((1, 2, 3), keepdim=True).clamp_min(1e-3)
    )


def ssim(picture: Tensor, target: Tensor) -> Tensor:
    """With the usual 11x11 Gaussian window, applied as two banded matrices, which is fast on a CPU."""

    def window(size: int) -> Tensor:
        places = torch.arange(size, device=picture.device)
        offset = places[5:-5, None] - places
        return F.normalize((-offset.square() / 4.5).exp() * (offset.abs() <= 5), p=1)

    moments = torch.stack([picture, target, picture * target, picture.square() + target.square()])
    a, b, product, squares = window(picture.shape[2]) @ moments @ window(picture.shape[3]).T
    means = a.square() + b.square()
    luminance = (2 * a * b + 0.01**2) / (means + 0.01**2)
    structure = (2 * (product - a * b) + 0.03**2) / (squares - means + 0.03**2)
    return (luminance * structure).mean((1, 2, 3))


@torch.no_grad()
def two_half_steps(velocity: Velocity, state: Tensor, t: Tensor, step: Tensor) -> Tensor:
    """The target of the shortcut consistency loss: one step must equal the mean of its two halves."""
    half = step / 2
    d = torch.where(half > 0.2, half, 0)  # the shortest steps follow the flow itself
    first = velocity(state, t, d)
    second = velocity(state + half.view(-1, 1, 1, 1) * first, t + half, d)
    return (first + second) / 2
