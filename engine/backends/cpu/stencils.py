"""FMMEF's stencils on a CPU."""

from collections.abc import Sequence

import numpy as np

from engine.backends.cpu.kernels.calling import Buffer, kernel
from engine.models.fmmef.stencils import MARGIN, Stencils, is_integer

TILE = 64


class HalideStencils(Stencils):
    multiple = TILE

    def halve(self, band: np.ndarray, down: np.ndarray, across: np.ndarray) -> np.ndarray:
        half = np.empty([side // 2 - MARGIN for side in band.shape[:2]], np.float32)
        kernel("fmmef:define_halve", band.dtype.name, band.shape[2])(*_placed([band], down, across), half)
        return half

    def fuse(
        self, bands: Sequence[np.ndarray], coarse: np.ndarray, down: np.ndarray, across: np.ndarray
    ) -> np.ndarray:
        height, width, channels = bands[0].shape
        dtype = np.uint16 if is_integer(bands[0]) else np.float32
        fused = np.empty((height - 2 * MARGIN, width - 2 * MARGIN, channels), dtype)
        run = kernel("fmmef:define_fuse", bands[0].dtype.name, channels, len(bands))
        run(*_placed([*bands, coarse], down, across), fused)
        return fused


def _placed(planes: Sequence[np.ndarray], *lines: np.ndarray) -> list[Buffer]:
    buffers = [Buffer(plane, -MARGIN, -MARGIN) for plane in planes]
    return buffers + [Buffer(line, 0, -MARGIN) for line in lines]
