"""Where the networks and the render run."""

import shutil

import torch

from engine.errors import DeviceError


def choose_device(name: str) -> torch.device:
    """`auto` takes a GPU where there is one."""
    if name == "cpu":
        return torch.device(name)
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if name == "auto":
        return torch.device(next((gpu for gpu, found in present.items() if found), "cpu"))
    if not present[name]:
        raise DeviceError(f"torch finds no {name.upper()} device here")
    return torch.device(name)


def fast_precision(device: torch.device) -> torch.autocast:
    """bfloat16 on a CPU that has instructions for it. On any other, it is many times slower."""
    native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast("cpu", enabled=native)


def describe_device(device: torch.device) -> str:
    if device.type == "cuda":
        return f"GPU: {torch.cuda.get_device_name(device)}"
    if device.type == "mps":
        return "GPU: Apple"
    # NVIDIA's driver installs nvidia-smi on every system.
    if shutil.which("nvidia-smi") and not torch.cuda.is_available():
        return "CPU. An NVIDIA card is present but unused: install torch's CUDA build (see the README)"
    return "CPU"
