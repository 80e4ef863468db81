"""FMMEF: Li, Ma, Yong and Zhang's multi-scale structural patch decomposition (TIP 2020)."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

EPSILON = 1e-12
RADIUS = 4  # of the 9x9 window
MARGIN = 2 * RADIUS  # a pixel's detail depends on the means of means
CPU_TILE, GPU_TILE = 256, 1536  # even; a CPU's stays in its cache
KNEE = 0.04  # the roll-off bends from this far inside 0..1 to this far outside

Window = tuple[slice, slice]
Limit = Callable[[Tensor], Tensor]


def roll_off(values: Tensor) -> Tensor:
    """Into 0..1, along a parabola at each end."""
    values = values.clamp(-KNEE, 1 + KNEE)
    excess = values - values.clamp(KNEE, 1 - KNEE)
    return values.addcmul_(excess, excess.abs(), value=-1 / (4 * KNEE))


def fuse_pictures(frames: Sequence[np.ndarray], device: torch.device) -> np.ndarray:
    """Aligned, display-encoded (H, W, 3) frames of 8 or 16 bits, to one of 16 bits."""
    fused = np.empty(frames[0].shape, np.uint16)
    planes, *stack = (torch.from_numpy(picture).permute(2, 0, 1) for picture in (fused, *frames))
    for window, tile in _fused_tiles(stack, device, roll_off, _scale_count(stack[0])):
        planes[:, *window] = tile.mul_(65535).add_(0.5).cpu()
    return fused


def fmmef(frames: Sequence[Tensor], limit: Limit = lambda fused: fused, scales: int | None = None) -> Tensor:
    """Frames (n, H, W) in 0..1 to one. With no `limit` on each scale's result, it is the paper's."""
    fused = torch.empty_like(frames[0])
    for window, tile in _fused_tiles(frames, fused.device, limit, scales or _scale_count(fused)):
        fused[:, *window] = tile
    return fused


def _scale_count(frame: Tensor) -> int:
    return max(int(math.log2(min(frame.shape[1:]))) - 3, 1)


def _fused_tiles(
    frames: Sequence[Tensor], device: torch.device, limit: Limit, scales: int
) -> Iterator[tuple[Window, Tensor]]:
    height, width = frames[0].shape[1:]
    tiles = _tiles(height, width, CPU_TILE if device.type == "cpu" else GPU_TILE)
    halves = torch.empty(len(frames), 1, (height + 1) // 2, (width + 1) // 2, device=device)
    details = []
    for own, padded, inner in tiles:
        stack = _load(frames, padded, device)
        detail, means = _decompose(stack)
        details.append((detail + _base(stack, means) if scales == 1 else detail)[:, *inner])
        halves[..., *_halved(own)] = means[..., *inner][..., ::2, ::2]
    coarse = fmmef(halves.unbind(), limit, scales - 1) if scales > 1 else None
    for (own, padded, inner), detail in zip(tiles, details, strict=True):
        if coarse is not None:
            detail += _enlarge(coarse[:, *_halved(padded)], padded)[:, *inner]
        yield own, limit(detail)


def _decompose(stack: Tensor) -> tuple[Tensor, Tensor]:
    """(K, n, H, W) to the fused detail, (n, H, W), and each frame's local mean, (K, 1, H, W)."""
    channels = stack.shape[1]
    share = 1 / _window_sum(torch.ones_like(stack[0, 0]))
    means = _window_sum(stack.sum(1, keepdim=True)).mul_(share / channels)
    squares = _window_sum(stack.square().sum(1, keepdim=True)).mul_(share / channels)
    variance = squares.addcmul_(means, means, value=-1).clamp_min_(0)
    # The floor stands for the paper's ε, whose fourth power is too small for float32.
    strength = variance.mul_(81 * channels).add_(1e-18).sqrt_()
    gains = strength.pow(3)
    gains *= strength.amax(0) / (gains * strength).sum(0).add_(len(stack) * EPSILON)
    detail = (_window_sum(gains) * stack).sum(0) - _window_sum((gains * means).sum(0))
    return detail.mul_(share), means


def _base(stack: Tensor, means: Tensor) -> Tensor:
    """The coarsest scale: the local means, weighted by contrast and by good exposure."""
    grey = stack.mean(1, keepdim=True)
    edged = F.pad(grey, (1, 1, 1, 1), "replicate")
    around = edged[..., :-2, 1:-1] + edged[..., 2:, 1:-1] + edged[..., 1:-1, :-2] + edged[..., 1:-1, 2:]
    exposedness = 2 / math.pi * torch.atan(20 * torch.minimum(grey, 1 - grey))
    weights = (around - 4 * grey).abs() * exposedness + EPSILON
    blend = (weights * means).sum(0) / weights.sum(0)
    return _window_sum(blend) / _window_sum(torch.ones_like(blend))


def _enlarge(coarse: Tensor, window: Window) -> Tensor:
    spread = coarse.new_zeros(2, *(side.stop - side.start for side in window))
    spread[:1, ::2, ::2], spread[1:, ::2, ::2] = coarse, 1
    total, count = _window_sum(spread).split(1)
    return total / count


def _window_sum(planes: Tensor) -> Tensor:
    """Over the part of each window that lies inside. Nine is three threes, which saves half the additions."""
    planes = F.pad(planes, (RADIUS,) * 4)
    for dimension, step in product((-2, -1), (1, 3)):
        length = planes.shape[dimension] - 2 * step
        first, second, third = (planes.narrow(dimension, n * step, length) for n in range(3))
        planes = (first + second).add_(third)
    return planes


def _load(frames: Sequence[Tensor], window: Window, device: torch.device) -> Tensor:
    stack = torch.empty(len(frames), *frames[0][:, *window].shape, device=device)
    for tile, frame in zip(stack, frames, strict=True):
        tile.copy_(frame[:, *window])
        if not frame.is_floating_point():
            tile *= 1 / torch.iinfo(frame.dtype).max
    return stack


def _tiles(height: int, width: int, side: int) -> list[tuple[Window, Window, Window]]:
    """For each: its place in the picture, that place with a margin, and its place within the latter."""

    def spans(length: int) -> Iterator[tuple[slice, slice, slice]]:
        for start in range(0, length, side):
            stop, before = min(start + side, length), max(start - MARGIN, 0)
            padded = slice(before, min(stop + MARGIN, length))
            yield slice(start, stop), padded, slice(start - before, stop - before)

    return [((y[0], x[0]), (y[1], x[1]), (y[2], x[2])) for y, x in product(spans(height), spans(width))]


def _halved(window: Window) -> Window:
    rows, columns = (slice(side.start // 2, (side.stop + 1) // 2) for side in window)
    return rows, columns
