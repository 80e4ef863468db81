"""FMMEF: Li, Ma, Yong and Zhang's multi-scale structural patch decomposition (TIP 2020), band by band."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Array, astype, full_scale, lerp, namespace, on_host, to_device
from engine.core.threads import serially, spans
from engine.models.fmmef.flatness import flatness_of
from engine.models.fmmef.stencils import EPSILON, MARGIN, RADIUS, Stencils, is_integer, window_sum_of

_ROUNDING = 1e-6  # of float32, which must not choose between flat frames
_FAINT = 0.5 / 255  # a contrast at the coarsest scale that is only noise


class Fuser(NamedTuple):
    stencils: Stencils = Stencils()
    each: Callable[[Callable[[Any], object], Sequence[Any]], None] = serially
    band_pixels: int = 2**20
    ignores_noise: bool = True  # the paper lets it choose between flat frames, which leaves blotches

    def fuse(self, frames: Sequence[Array], scales: int | None = None) -> Array:
        """Aligned, display-encoded (H, W, n) frames to one: whole numbers to 16 bits, or floats in 0..1."""
        xp, (height, width) = namespace(frames[0]), frames[0].shape[:2]
        scales = scales or max(int(math.log2(min(height, width))) - 3, 1)
        step = 2 if scales > 1 else 1  # between the pixels that the coarser scale gives
        layout = _Layout(frames[0], step, self.stencils.multiple, self.band_pixels // len(frames))
        halves = [self._halved(frame, layout) for frame in frames] if scales > 1 else []
        coarse = self.fuse(halves, scales - 1)[..., 0] if halves else _base(frames, self.ignores_noise)
        del halves
        whole, widest = is_integer(frames[0]), max(frames, key=lambda frame: frame.itemsize)
        kind = (np.uint16 if xp is np else xp.int32) if whole else xp.float32
        fused = xp.empty(frames[0].shape, dtype=kind, device=coarse.device)

        def fuse_band(rows: slice) -> None:
            bands = [layout.band(frame, rows, widest.dtype) for frame in frames]
            for band, frame in zip(bands, frames, strict=True):
                if frame.itemsize < widest.itemsize:
                    band *= 257
            coarse_band = layout.band(coarse, rows, coarse.dtype, step)
            result = self.stencils.fuse(bands, coarse_band, *layout.lines(rows))
            fused[rows] = result[: rows.stop - rows.start, :width]

        self.each(fuse_band, layout.bands)
        return fused

    def _halved(self, frame: Array, layout: "_Layout") -> Array:
        xp, (height, width) = namespace(frame), ((side + 1) // 2 for side in frame.shape[:2])
        half = xp.empty((height, width, 1), dtype=xp.float32, device=frame.device)

        def halve_band(rows: slice) -> None:
            part = half[rows.start // 2 : (rows.stop + 1) // 2, :, 0]
            means = self.stencils.halve(layout.band(frame, rows, frame.dtype), *layout.lines(rows))
            part[:] = means[: len(part), :width]

        self.each(halve_band, layout.bands)
        return half


class _Layout:
    """Cuts one scale's planes into bands that have a MARGIN, and are zero outside the picture."""

    def __init__(self, frame: Array, step: int, multiple: int, band_pixels: int) -> None:
        height, width = frame.shape[:2]
        self._multiple = multiple
        self.bands = spans(height, self._rounded(max(band_pixels // width, 1)))
        self._down, self._across = (to_device(frame, self._lines(side, step)) for side in (height, width))

    def band(self, plane: Array, rows: slice, dtype: Any, step: int = 1) -> Array:
        """With a `step` of 2, the plane's pixels lie among zeros."""
        down, across = self.lines(rows)
        shape = down.shape[1], across.shape[1], *plane.shape[2:]
        band = namespace(plane).zeros(shape, dtype=dtype, device=plane.device)
        first = max(rows.start - MARGIN, 0)
        part = plane[first // step : -(-(rows.stop + MARGIN) // step)]
        band[first - rows.start + MARGIN :: step, MARGIN::step][: len(part), : part.shape[1]] = part
        return band

    def lines(self, rows: slice) -> tuple[Array, Array]:
        return self._down[:, rows.start : self._rounded(rows.stop) + 2 * MARGIN], self._across

    def _rounded(self, length: int) -> int:
        return length + -length % self._multiple

    def _lines(self, length: int, step: int) -> np.ndarray:
        places = np.arange(self._rounded(length) + 2 * MARGIN) - MARGIN
        inside = (places >= 0) & (places < length)
        window = np.ones(2 * RADIUS + 1)
        coarse = inside & (places % step == 0)
        share, coarse_share = (1 / np.convolve(line, window, "same").clip(1) for line in (inside, coarse))
        return np.stack([share, inside, coarse_share])


def _base(frames: Sequence[Array], ignores_noise: bool) -> Array:
    """The coarsest scale, which is tiny: the local means, weighted by contrast and by good exposure."""
    greys = np.stack([_grey(frame) for frame in frames], 2)
    edged = np.pad(greys, ((1, 1), (1, 1), (0, 0)), "edge")
    around = edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:]
    exposedness = 2 / math.pi * np.arctan(20 * np.minimum(greys, 1 - greys))
    contrast = abs(around - 4 * greys).clip(_ROUNDING)
    if ignores_noise:
        flatness = flatness_of(contrast.max(2), 5, _FAINT, reach=13)[..., None]
        contrast = lerp(contrast / contrast.mean(2, keepdims=True), 1, flatness)
    weights = contrast * exposedness + EPSILON
    border = ((RADIUS, RADIUS), (RADIUS, RADIUS), (0, 0))
    total, count = (
        window_sum_of(np.pad(part, border))[RADIUS:-RADIUS, RADIUS:-RADIUS]
        for part in (greys, np.ones_like(greys))
    )
    return to_device(frames[0], (weights * total / count).sum(2) / weights.sum(2))


def _grey(frame: Array) -> np.ndarray:
    return on_host(astype(frame, "float32")).mean(2) / (full_scale(frame) if is_integer(frame) else 1)
