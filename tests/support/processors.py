import shutil

import torch

from engine.backends.device import Device
from engine.backends.gpu import processor as gpu
from engine.backends.gpu.processor import Gpu
from engine.develop.developer import Developer
from engine.library.weights import ON_DISK


def torch_developer(kind=Gpu):
    """The GPU's path, on torch's CPU device."""
    developer = Developer("cpu")
    developer.device = Device(kind(torch.device("cpu")), ON_DISK)
    return developer


def install_card(monkeypatch, kind=Gpu):
    """The machine has an NVIDIA card, which `kind` plays on torch's CPU device."""

    def made(device):
        if device.type == "cpu":
            return Gpu(device)
        card = kind(torch.device("cpu"))
        card.name = "GPU: Card"
        return card

    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: name if name == "nvidia-smi" else which(name))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(gpu, "Gpu", made)


def failing(method, error, when=lambda card: True):
    def fail(card, *given):
        if when(card):
            raise error
        return getattr(Gpu, method)(card, *given)

    return type("Failing", (Gpu,), {method: fail})
