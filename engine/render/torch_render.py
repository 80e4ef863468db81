"""The render in torch, for GPUs."""

import numpy as np
import torch
from torch import Tensor

from engine.render.ops import TORCH
from engine.render.pixel import shade, to_levels
from engine.render.plan import Plan, Tables
from engine.render.view import View

STRIP_PIXELS = 2**21  # bounds the memory that the intermediate tensors take


def upload(pixels: np.ndarray, device: torch.device) -> Tensor:
    """(H, W, 3) whole numbers to (3, H, W) in 0..1."""
    portable = pixels.astype(np.uint8 if pixels.dtype == np.uint8 else np.int32)  # GPUs lack uint16
    return torch.from_numpy(portable).to(device).permute(2, 0, 1) / np.iinfo(pixels.dtype).max


def _stretch(maps: Tensor, dimension: int, places: Tensor, extent: int) -> Tensor:
    cells = maps.shape[dimension]
    place = ((places + 0.5) * (cells / extent) - 0.5).clamp(0, cells - 1)
    index = place.long().clamp_max(cells - 2)
    share = (place - index).view(-1, *[1] * (2 - dimension))
    return torch.lerp(maps.index_select(dimension, index), maps.index_select(dimension, index + 1), share)


def render_torch(
    pixels: np.ndarray, noise: np.ndarray | None, plan: Plan, view: View, device: torch.device
) -> np.ndarray:
    """`pixels` and `noise` hold the view's region alone."""
    left, top, width, height = view.region
    tables = Tables(*(torch.from_numpy(table).to(device) for table in plan.tables))
    x = torch.arange(left, left + width, device=device)
    wide = _stretch(torch.from_numpy(plan.maps).to(device), 2, x, view.size[0])
    result = np.empty(pixels.shape, np.uint8 if plan.variant.bits == 8 else np.uint16)
    for y in torch.arange(height).split(max(STRIP_PIXELS // width, 1)):
        rows = slice(int(y[0]), int(y[-1]) + 1)
        y = y.to(device) + top
        maps = _stretch(wide, 1, y, view.size[1]).unbind()
        grain = None if noise is None else torch.from_numpy(noise[rows].copy()).to(device).unbind(2)
        colour = shade(TORCH, plan.variant, tables, maps, upload(pixels[rows], device).unbind(), grain)
        levels = [to_levels(TORCH, value, x, y[:, None], plan.variant.bits) for value in colour]
        result[rows] = torch.stack(levels, 2).to(torch.uint8 if plan.variant.bits == 8 else torch.int32).cpu()
    return result
