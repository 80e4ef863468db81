"""Which processor a name stands for."""

import os
import platform
import shutil
from typing import TYPE_CHECKING

from engine.errors import DeviceError

if TYPE_CHECKING:
    import torch

    from engine.processors.base import Processor


def choose_processor(name: str) -> "Processor":
    """`auto` takes a GPU where there is one, and loads torch only where there may be."""
    if name != "cpu" and (name != "auto" or _may_have_gpu()) and (device := torch_device(name)).type != "cpu":
        from engine.processors.gpu import Gpu

        return Gpu(device)
    from engine.processors.cpu import Cpu

    if name == "auto" and _has_nvidia_driver():
        return Cpu("CPU. An NVIDIA card is present but unused: install torch's CUDA build (see the README)")
    return Cpu()


def torch_device(name: str) -> "torch.device":
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        return torch.device(next(kind for kind, found in present.items() if found))
    if not present[name]:
        raise DeviceError(f"torch finds no {name.upper()} device here")
    return torch.device(name)


def _has_nvidia_driver() -> bool:
    return bool(shutil.which("nvidia-smi")) or os.path.exists("/dev/nvidiactl")  # noqa: PTH110 (never raises)


def _may_have_gpu() -> bool:
    has_rocm = os.path.exists("/dev/kfd")  # noqa: PTH110
    return _has_nvidia_driver() or has_rocm or (platform.system(), platform.machine()) == ("Darwin", "arm64")
