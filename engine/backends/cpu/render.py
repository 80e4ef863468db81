"""The render on a CPU: a Halide kernel, in strips on all cores."""

from functools import lru_cache

import numpy as np

from engine.backends.cpu.kernels.calling import Buffer, kernel
from engine.core.arrays import stretching
from engine.core.threads import spans, spread
from engine.core.view import View
from engine.render.plan import Plan

RUN = 128  # pixels of a row that the kernel takes at once
STRIP_PIXELS = 2**18


def render_halide(pixels: np.ndarray, noise: np.ndarray | None, plan: Plan, view: View) -> np.ndarray:
    """`pixels` and `noise` hold the view's region alone."""
    left, top, width, height = view.region
    run = kernel("render:define", plan.variant, 8 * pixels.itemsize, noise is not None)
    sources = [Buffer(_in_runs(plane), top, left) for plane in (pixels, noise) if plane is not None]
    result = np.empty((height, max(width, RUN), 3), f"uint{plan.variant.bits}")
    wide = _across(plan.maps.tobytes(), plan.maps.shape, view.size[0], left, left + result.shape[1])
    inputs: list[Buffer | int] = [*sources, Buffer(wide, 0, 0, left), view.size[1], *map(Buffer, plan.tables)]
    strips = spans(height, max(STRIP_PIXELS // width, 8))
    spread(lambda rows: run(*inputs, Buffer(result[rows], top + rows.start, left)), strips)
    return np.ascontiguousarray(result[:, :width])


@lru_cache(maxsize=3)
def _across(maps: bytes, shape: tuple[int, ...], *span: int) -> np.ndarray:
    """Kept, since most sliders leave the maps as they are."""
    return np.frombuffer(maps, np.float32).reshape(shape) @ stretching(shape[2], *span)


def _in_runs(plane: np.ndarray) -> np.ndarray:
    if plane.shape[1] >= RUN and plane[0].flags.c_contiguous:
        return plane
    return np.ascontiguousarray(np.pad(plane, ((0, 0), (0, max(RUN - plane.shape[1], 0)), (0, 0))))
