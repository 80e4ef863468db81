"""The precision that convolutions are trained in."""

from contextlib import AbstractContextManager, nullcontext

import torch


def fast_precision(device: torch.device) -> AbstractContextManager[object]:
    """bfloat16 while training on a CPU that has instructions for it. On others it is far slower."""
    training = device.type == "cpu" and torch.is_grad_enabled()
    is_faster = training and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.autocast("cpu") if is_faster else nullcontext()
