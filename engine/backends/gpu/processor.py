"""A GPU, through torch. It runs on torch's CPU device too, which is how it is tested without one."""

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

from engine.backends.processor import Interpolation
from engine.core.arrays import Taps, area_weights, as_planes, stretching, to_device
from engine.core.ops import ops_for, total
from engine.core.threads import serially, spans
from engine.core.view import Size, View
from engine.models.fmmef.stencils import Stencils
from engine.models.network import Network, Weights
from engine.models.passes import MODULES
from engine.render.pixel import cleaned, shade, to_levels
from engine.render.plan import Layers, Plan, Tables
from engine.render.sharpening import MARGIN, Neighbours, sharpening_of

_MODES = {"nearest": "nearest", "linear": "bilinear", "cubic": "bicubic"}
_RANGES = {torch.uint8: (0, 255), torch.int16: (-32768, 32767), torch.int32: (0, 65535)}


class OneThreadAtATime(TorchFunctionMode):
    """Threads take turns call by call. A lock over a whole job would make a preview wait for an export."""

    _turn = threading.RLock()

    def __torch_function__(
        self, function: Callable, _types: object, args: Sequence = (), kwargs: dict | None = None
    ) -> Any:
        with self._turn:
            return function(*args, **kwargs or {})


class Gpu:
    is_last_resort = False
    stencils = Stencils()
    each = staticmethod(serially)

    def __init__(self, device: torch.device) -> None:
        self.device, self.tile_pixels = device, 2**23
        names = {"mps": "GPU: Apple", "cpu": "CPU, through torch"}
        self.name = names.get(device.type) or f"GPU: {torch.cuda.get_device_name(device)}"

    def in_use(self) -> AbstractContextManager[object]:
        """MPS crashes the program when two threads are inside it."""
        return OneThreadAtATime() if self.device.type == "mps" else nullcontext()

    def upload(self, values: np.ndarray) -> Tensor:
        if values.dtype == np.uint16:  # which GPUs lack
            return self.upload(values.view(np.int16)).int() & 0xFFFF
        return torch.from_numpy(np.require(values, requirements=("C", "W"))).to(self.device)

    def network(self, name: str, weights: Weights) -> Network:
        module = MODULES[name]().eval().requires_grad_(False)
        module.load_state_dict({key: torch.tensor(value) for key, value in weights.items()})
        module.to(self.device)

        @torch.no_grad()
        def run(*inputs: np.ndarray | Tensor) -> list[Tensor]:
            tensors = (
                one if isinstance(one, Tensor) else self.upload(np.asarray(one, np.float32)) for one in inputs
            )
            return list(module(*tensors))

        return run

    def shrink(self, plane: Tensor, size: Size, widen: bool = False) -> Tensor:
        down, across = map(area_weights, plane.shape[:2], size[::-1])
        return self.resample(plane, down, across, widen)

    def resample(self, plane: Tensor, down: Taps, across: Taps, widen: bool = False) -> Tensor:
        tops, heights, lefts, widths = map(self.upload, (*down, *across))
        result = plane.new_empty(
            (len(tops), len(lefts), plane.shape[2]), dtype=torch.int32 if widen else None
        )
        for rows in self._strips(len(tops), max(plane.shape[1], len(lefts))):
            lines = total(
                plane[tops[rows] + n] * heights[rows, n, None, None] for n in range(heights.shape[1])
            )
            means = total(lines[:, lefts + n] * widths[:, n, None] for n in range(widths.shape[1]))
            result[rows] = (means * (257 if widen else 1)).round()
        return result

    def warp(self, plane: Tensor, to_plane: np.ndarray, size: Size, interpolation: Interpolation) -> Tensor:
        height, width, channels = plane.shape
        to_grid = np.array([[2 / width, 0, -1], [0, 2 / height, -1], [0, 0, 1]]) @ to_plane
        x, y = (torch.arange(side, device=self.device) + 0.5 for side in size)
        source, warped = plane.permute(2, 0, 1)[None].float(), plane.new_empty((size[1], size[0], channels))
        for rows in self._strips(size[1], size[0]):
            across, down, depth = (a * x + b * y[rows, None] + c for a, b, c in to_grid.tolist())
            grid = torch.stack([across / depth, down / depth], 2)[None]
            taken = F.grid_sample(source, grid, _MODES[interpolation], "border", align_corners=False)
            taken = taken[0].permute(1, 2, 0)
            warped[rows] = taken if plane.is_floating_point() else taken.round().clamp(*_RANGES[plane.dtype])
        return warped

    def sharpening(self, pixels: Tensor, noise: Tensor | None, plan: Plan, table: np.ndarray) -> Tensor:
        (height, width), ops = pixels.shape[:2], ops_for(pixels)
        curve, matrix, numbers = (
            to_device(pixels, one) for one in (plan.tables.curve, plan.tables.matrix, table)
        )
        result = pixels.new_empty((height, width, 1), dtype=torch.int16)
        columns = self.upload(np.arange(-MARGIN, width + MARGIN).clip(0, width - 1))
        for rows in self._strips(height, width):
            lines = self.upload(np.arange(rows.start - MARGIN, rows.stop + MARGIN).clip(0, height - 1))
            stored = as_planes(pixels[lines][:, columns]).unbind()
            its_noise = None if noise is None else noise[lines][:, columns].unbind(2)
            colour = cleaned(ops, plan.variant.source, curve, matrix, stored, its_noise, numbers[0])
            result[rows, :, 0] = sharpening_of(ops, _around, colour, numbers)[MARGIN:-MARGIN, MARGIN:-MARGIN]
        return result

    def render(self, pixels: Tensor, layers: Layers, plan: Plan, view: View) -> np.ndarray:
        left, top, width, height = view.region
        ops, tables = ops_for(pixels), Tables(*(to_device(pixels, table) for table in plan.tables))
        x = torch.arange(left, left + width, device=self.device)
        y = torch.arange(top, top + height, device=self.device)
        across = to_device(pixels, stretching(plan.maps.shape[2], view.size[0], left, left + width))
        down = to_device(pixels, stretching(plan.maps.shape[1], view.size[1], top, top + height)).T
        wide = to_device(pixels, plan.maps) @ across
        result = np.empty(pixels.shape, f"uint{plan.variant.bits}")
        # 16 bits travel as int16, whose overflow keeps the bits that uint16 wants.
        received = torch.from_numpy(result if plan.variant.bits == 8 else result.view(np.int16))
        for rows in self._strips(height, width):
            strip = Layers._make(None if layer is None else layer[rows].unbind(2) for layer in layers)
            maps = (down[rows] @ wide).unbind()
            colour = shade(ops, plan.variant, tables, maps, as_planes(pixels[rows]).unbind(), strip)
            levels = [to_levels(ops, value, x, y[rows, None], plan.variant.bits) for value in colour]
            received[rows] = torch.stack(levels, 2).int().to(received.dtype)
        return result

    def _strips(self, height: int, width: int) -> list[slice]:
        return spans(height, max(self.tile_pixels // width, 1))


def _around(plane: Tensor) -> Neighbours:
    """What rolls round lands in the margin."""
    return lambda across, down: plane.roll((-down, -across), (0, 1))
