"""Which device a name stands for."""

import os
import platform
import shutil
import warnings
from typing import TYPE_CHECKING

from engine.backends.device import Device, fault_of, report_fallback
from engine.backends.networks import WeightSource
from engine.core.errors import DeviceError
from engine.develop.gpu_trial import passes_trial

if TYPE_CHECKING:
    import torch

UNUSED_CARD = "CPU. An NVIDIA card is present but unused: install torch's CUDA build (see the README)"


def choose_device(name: str, library: WeightSource) -> Device:
    """`auto` takes a GPU that passes a trial, and loads torch only where there may be one."""
    if name == "cpu" or (name == "auto" and not _may_have_gpu()):
        return _cpu(library)
    try:
        if (found := _find(name)).type == "cpu":
            return _cpu(library, UNUSED_CARD if _has_nvidia_driver() else "CPU")
        device = through_torch(found, library)
        if name != "auto" or passes_trial(device, through_torch("cpu", library)):
            return device
        fault = "drew a trial picture wrongly"
    except DeviceError:
        raise
    except Exception as error:  # a broken driver can stop even torch's import
        fault = fault_of(error)
    device = _cpu(library)
    device.give_up_gpu(fault)
    return device


def through_torch(device: "torch.device | str", library: WeightSource) -> Device:
    import torch

    from engine.backends.gpu.processor import Gpu

    return Device(Gpu(torch.device(device)), library)


def torch_device(name: str) -> "torch.device":
    """For training and scoring. `auto` passes over a GPU that cannot run a kernel."""
    import torch

    device = _find(name)
    if name == "auto":
        try:
            torch.ones(2, device=device).sum().item()
        except RuntimeError as error:
            report_fallback(fault_of(error))
            return torch.device("cpu")
    return device


def _find(name: str) -> "torch.device":
    import torch

    warnings.filterwarnings("ignore", module="torch.cuda")  # of a card that is too old, we speak once
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        return torch.device(next(kind for kind, found in present.items() if found))
    if not present[name]:
        raise DeviceError(f"torch finds no {name.upper()} device here")
    return torch.device(name)


def _cpu(library: WeightSource, name: str = "CPU") -> Device:
    from engine.backends.cpu.processor import Cpu

    return Device(Cpu(name), library)


def _has_nvidia_driver() -> bool:
    return bool(shutil.which("nvidia-smi")) or os.path.exists("/dev/nvidiactl")  # noqa: PTH110 (never raises)


def _may_have_gpu() -> bool:
    has_rocm = os.path.exists("/dev/kfd")  # noqa: PTH110
    return _has_nvidia_driver() or has_rocm or (platform.system(), platform.machine()) == ("Darwin", "arm64")
