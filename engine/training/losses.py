"""Differentiable distances between batches of pictures, (B, C, H, W), one value for each picture."""

import warnings

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor

from engine.training.recipe import TrainingError


def rms(error: Tensor) -> Tensor:
    """Unlike the mean square, this keeps pulling on a picture that is nearly right."""
    return (error.square().mean((1, 2, 3)) + 1e-6).sqrt()


def psnr(picture: Tensor, target: Tensor) -> Tensor:
    return -10 * (picture.clamp(0, 1) - target).square().mean((1, 2, 3)).clamp_min(1e-10).log10()


def match_mean(picture: Tensor, target: Tensor) -> Tensor:
    found, wanted = (one.mean((1, 2, 3), keepdim=True) for one in (picture, target))
    return picture * wanted / found.clamp_min(1e-3)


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


class Lpips:
    """On VGG16. It needs the `train` extra, and downloads VGG's weights on first use."""

    def __init__(self, device: torch.device) -> None:
        try:
            import lpips
            from huggingface_hub import hf_hub_download
        except ImportError as error:
            raise TrainingError('LPIPS needs the train extra: pip install ".[train]"') from error
        with warnings.catch_warnings(action="ignore"):  # lpips calls torchvision in a deprecated way
            self._network = lpips.LPIPS(net="vgg", pnet_rand=True, verbose=False)
        vgg = load_file(hf_hub_download("timm/vgg16.tv_in1k", "model.safetensors"))
        trunk = self._network.net
        trunk.load_state_dict({name: vgg["features." + name.split(".", 1)[1]] for name in trunk.state_dict()})
        self._network.to(device, memory_format=torch.channels_last).eval().requires_grad_(False)

    def __call__(self, picture: Tensor, target: Tensor) -> Tensor:
        """One distance for each pair of (B, 3, H, W) pictures in 0..1."""
        return self._network(picture, target, normalize=True).flatten().float()
