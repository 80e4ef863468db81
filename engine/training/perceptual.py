"""LPIPS, on VGG16. It needs the `train` extra, and downloads VGG's weights on first use."""

import warnings

import torch
from safetensors.torch import load_file
from torch import Tensor

from engine.training.recipe import TrainingError


class Lpips:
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
