"""The render in torch, for GPUs."""

import numpy as np
import torch
from torch import Tensor

from engine.core.arrays import as_planes, beside, stretching
from engine.core.ops import ops_for
from engine.core.threads import spans
from engine.core.view import View
from engine.render.pixel import shade, to_levels
from engine.render.plan import Plan, Tables


def render_torch(
    pixels: Tensor, noise: Tensor | None, plan: Plan, view: View, strip_pixels: int
) -> np.ndarray:
    left, top, width, height = view.region
    ops, tables = ops_for(pixels), Tables(*(beside(pixels, table) for table in plan.tables))
    x, y = (
        torch.arange(start, start + count, device=pixels.device)
        for start, count in ((left, width), (top, height))
    )
    wide = beside(pixels, plan.maps) @ beside(
        pixels, stretching(plan.maps.shape[2], view.size[0], left, left + width)
    )
    down = beside(pixels, stretching(plan.maps.shape[1], view.size[1], top, top + height)).T
    result = np.empty(pixels.shape, f"uint{plan.variant.bits}")
    # 16 bits travel as int16, whose overflow keeps the bits that uint16 wants.
    received = torch.from_numpy(result if plan.variant.bits == 8 else result.view(np.int16))
    for rows in spans(height, max(strip_pixels // width, 1)):
        grain = None if noise is None else noise[rows].unbind(2)
        colour = shade(
            ops, plan.variant, tables, (down[rows] @ wide).unbind(), as_planes(pixels[rows]).unbind(), grain
        )
        levels = [to_levels(ops, value, x, y[rows, None], plan.variant.bits) for value in colour]
        received[rows] = torch.stack(levels, 2).int().to(received.dtype)
    return result
