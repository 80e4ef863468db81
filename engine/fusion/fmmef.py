"""FMMEF: Li, Ma, Yong and Zhang's multi-scale structural patch decomposition (TIP 2020)."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import product

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

EPSILON = 1e-12
_ROUNDING = 1e-6  # of float32, which must not choose between flat frames
RADIUS = 4  # of the 9x9 window
MARGIN = 2 * RADIUS  # a pixel's detail depends on the means of means
CPU_TILE, GPU_TILE = 800_000, 16_000_000  # pixels of all frames together; a CPU's stay in its cache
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
    side = 2 * math.isqrt((CPU_TILE if device.type == "cpu" else GPU_TILE) // (4 * len(frames)))  # even
    tiles = list(product(_spans(height, side), _spans(width, side)))
    halves = torch.empty(len(frames), 1, (height + 1) // 2, (width + 1) // 2, device=device)
    details = torch.empty(frames[0].shape, device=device)
    for tile in tiles:
        detail, means = _decompose(_load(frames, tile, device), *_coverage(tile, (height, width), device))
        details[:, *tile] = detail
        halves[..., *_halved(tile)] = _inset(means, RADIUS)[..., ::2, ::2]
    if scales == 1:
        coarse = _base(_inset(_load(frames, (slice(0, height), slice(0, width)), device), MARGIN))
    else:
        coarse = F.pad(fmmef(halves.unbind(), limit, scales - 1), (RADIUS // 2,) * 4)
    del halves
    for tile in tiles:
        yield tile, limit(details[:, *tile] + (coarse[:, *tile] if scales == 1 else _enlarge(coarse, tile)))


def _decompose(stack: Tensor, share: Tensor, inside: Tensor) -> tuple[Tensor, Tensor]:
    """(K, n, H, W) with a MARGIN, to its fused detail (n, H, W) and local means (K, 1, H, W)."""
    channels = stack.split(1, 1)
    weight = share / len(channels)
    means = _window_sum(reduce(torch.add, channels)).mul_(weight)
    squares = _window_sum(_dot(channels, channels)).mul_(weight)
    # The floor stands for the paper's ε, whose fourth power is too small for float32.
    strength = squares.addcmul_(means, means, value=-1).clamp_min_(1e-20).sqrt_()
    cubes = strength.pow(3).unbind()
    faint = len(stack) * EPSILON / (81 * len(channels)) ** 2  # since `strength` lacks the window's size
    scale = reduce(torch.maximum, strength).mul(inside).div_(_dot(cubes, strength.unbind()).add_(faint))
    gains = [_window_sum(cube.mul_(scale)) for cube in cubes]
    detail = _dot(gains, _inset(stack, MARGIN).unbind()).sub_(_window_sum(_dot(cubes, means.unbind())))
    return detail.mul_(_inset(share, RADIUS)), means


def _base(stack: Tensor) -> Tensor:
    """The coarsest scale: the local means, weighted by contrast and by good exposure."""
    grey = stack.mean(1, keepdim=True)
    edged = F.pad(grey, (1, 1, 1, 1), "replicate")
    around = edged[..., :-2, 1:-1] + edged[..., 2:, 1:-1] + edged[..., 1:-1, :-2] + edged[..., 1:-1, 2:]
    exposedness = 2 / math.pi * torch.atan(20 * torch.minimum(grey, 1 - grey))
    weights = (around - 4 * grey).abs().clamp_min(_ROUNDING) * exposedness + EPSILON
    return _local_mean((weights * _local_mean(grey)).sum(0) / weights.sum(0))


def _local_mean(planes: Tensor) -> Tensor:
    total, count = (_window_sum(F.pad(part, (RADIUS,) * 4)) for part in (planes, torch.ones_like(planes)))
    return total / count


def _enlarge(coarse: Tensor, tile: Window) -> Tensor:
    """The mean of the coarse pixels in each window. `coarse` has a border of zeros, half a RADIUS wide."""
    height, width = (side.stop - side.start for side in tile)
    rows, columns = (slice(side.start, side.stop + RADIUS) for side in _halved(tile))
    total = _spread(_spread(coarse[:, rows, columns], -1)[..., :width], -2)[:, :height]
    counts = []
    for span, length in zip((rows, columns), coarse.shape[1:], strict=True):
        counts.append(_spread(_within(span, RADIUS // 2, length - RADIUS // 2, coarse.device), -1))
    return total.div_(torch.outer(counts[0][:height], counts[1][:width]))


def _spread(coarse: Tensor, dimension: int) -> Tensor:
    """The window of an even pixel holds five coarse ones, and that of the next pixel the last four."""
    first, *others = (coarse.narrow(dimension, n, coarse.shape[dimension] - RADIUS) for n in range(5))
    four = reduce(torch.add, others)
    return torch.stack([four + first, four], dimension).flatten(dimension - 1, dimension)


def _window_sum(planes: Tensor, dimensions: Sequence[int] = (-2, -1)) -> Tensor:
    """Smaller by a RADIUS all round. Nine is three threes, which saves half of the additions."""
    for dimension, step in product(dimensions, (1, 3)):
        length = planes.shape[dimension] - 2 * step
        first, second, third = (planes.narrow(dimension, n * step, length) for n in range(3))
        planes = (first + second).add_(third)
    return planes


def _dot(firsts: Sequence[Tensor], seconds: Sequence[Tensor]) -> Tensor:
    total = firsts[0] * seconds[0]
    for first, second in zip(firsts[1:], seconds[1:], strict=True):
        total.addcmul_(first, second)
    return total


def _load(frames: Sequence[Tensor], tile: Window, device: torch.device) -> Tensor:
    """With a MARGIN, which is zero outside the picture."""
    wanted = [slice(side.start - MARGIN, side.stop + MARGIN) for side in tile]
    source = [
        slice(max(s.start, 0), min(s.stop, n)) for s, n in zip(wanted, frames[0].shape[1:], strict=True)
    ]
    place = [slice(s.start - w.start, s.stop - w.start) for s, w in zip(source, wanted, strict=True)]
    shape = len(frames), len(frames[0]), *(side.stop - side.start for side in wanted)
    stack = (torch.empty if source == wanted else torch.zeros)(shape, device=device)
    for planes, frame in zip(stack, frames, strict=True):
        planes[:, *place] = frame[:, *source]
        if not frame.is_floating_point():
            planes *= 1 / torch.iinfo(frame.dtype).max
    return stack


def _coverage(tile: Window, shape: Sequence[int], device: torch.device) -> tuple[Tensor, Tensor]:
    """For a tile with a RADIUS: one over the pixels of each window that lie inside, and whether it does."""
    lines = [
        _within(slice(side.start - MARGIN, side.stop + MARGIN), 0, length, device)
        for side, length in zip(tile, shape, strict=True)
    ]
    share = torch.outer(*(1 / _window_sum(line, [0]).clamp_min(1) for line in lines))
    return share, torch.outer(*(line[RADIUS:-RADIUS] for line in lines))


def _within(span: slice, start: int, stop: int, device: torch.device) -> Tensor:
    places = torch.arange(span.start, span.stop, device=device)
    return ((start <= places) & (places < stop)).float()


def _inset(planes: Tensor, by: int) -> Tensor:
    return planes[..., by:-by, by:-by]


def _spans(length: int, side: int) -> list[slice]:
    return [slice(start, min(start + side, length)) for start in range(0, length, side)]


def _halved(window: Window) -> Window:
    rows, columns = (slice(side.start // 2, (side.stop + 1) // 2) for side in window)
    return rows, columns
