import torch

from engine.developer import Developer
from engine.device import Device
from engine.processors.gpu import Gpu
from engine.weights import ON_DISK


def torch_developer(kind=Gpu):
    """The GPU's path, on torch's CPU device."""
    developer = Developer("cpu")
    developer.device = Device(kind(torch.device("cpu")), ON_DISK)
    return developer
