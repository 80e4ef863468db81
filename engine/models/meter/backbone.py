"""MobileNetV3-Large (Howard et al., 2019), frozen, which tells the meter what a photo shows."""

import torch.nn.functional as F
from torch import Tensor, nn

# Of each block: its kernel, inner width, outputs, stride, and the width of its gate, if it has one.
_BLOCKS = (
    *((3, 16, 16, 1, 0), (3, 64, 24, 2, 0), (3, 72, 24, 1, 0)),
    *((5, 72, 40, 2, 24), (5, 120, 40, 1, 32), (5, 120, 40, 1, 32)),
    *((3, 240, 80, 2, 0), (3, 200, 80, 1, 0), (3, 184, 80, 1, 0), (3, 184, 80, 1, 0)),
    *((3, 480, 112, 1, 120), (3, 672, 112, 1, 168)),
    *((5, 672, 160, 2, 168), (5, 960, 160, 1, 240), (5, 960, 160, 1, 240)),
)
_FIRST_HARDSWISH = 6


def _conv(inputs: int, outputs: int, kernel: int = 1, stride: int = 1, groups: int = 1) -> nn.Conv2d:
    """With its batch norm folded in."""
    return nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups)


class _Gate(nn.Module):
    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.squeeze, self.excite = nn.Conv2d(channels, width, 1), nn.Conv2d(width, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        return x * F.hardsigmoid(self.excite(self.squeeze(x.mean((2, 3), keepdim=True)).relu()))


class _Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


def backbone() -> nn.Sequential:
    layers: list[nn.Module] = [_conv(3, 16, 3, 2), nn.Hardswish()]
    inputs = 16
    for number, (kernel, inner, outputs, stride, gate) in enumerate(_BLOCKS):
        activation = nn.ReLU if number < _FIRST_HARDSWISH else nn.Hardswish
        parts: list[nn.Module] = [_conv(inputs, inner), activation()] if inner != inputs else []
        parts += [_conv(inner, inner, kernel, stride, inner), activation()]
        parts += [_Gate(inner, gate)] if gate else []
        block = _Residual if (inputs, stride) == (outputs, 1) else nn.Sequential
        layers.append(block(*parts, _conv(inner, outputs)))
        inputs = outputs
    return nn.Sequential(*layers, _conv(inputs, 960), nn.Hardswish()).requires_grad_(False)
