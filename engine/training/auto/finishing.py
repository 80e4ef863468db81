"""The finish that every target is given, so that no source keeps the shade or flatness that another mends."""

import torch
from torch import Tensor

from engine.adjust.manual import local_light
from engine.core.arrays import lerp, stretched
from engine.core.guided import smoothstep
from engine.core.ops import dot
from engine.models.illumflow.light import relight
from engine.models.small_copies import SMALL, brightest, luma, pivot_of
from engine.models.tensor_ops import TORCH
from engine.render.tone_maps import in_order, surroundings, tone_shares
from engine.training.auto.faults import saturated

_MIDDLE = 0.46  # a dimmer picture is taken part of the way here


def _quantile(planes: Tensor, share: float) -> Tensor:
    return planes[..., ::2, ::2].flatten(1).quantile(share, 1).view(-1, 1, 1, 1)


def _levelled(small: Tensor) -> Tensor:
    black = 0.8 * (_quantile(small.amin(1), 0.002) - 0.045).clamp(0, 0.14)
    small = (small - black) / (1 - black)
    return (small * (0.95 / _quantile(brightest(small), 0.998)).clamp(1, 1.35) ** 0.65).clamp(0, 1)


def _backlight(small: Tensor) -> Tensor:
    """1 where much of the middle lies in shade, under something bright."""
    side = small.shape[-1]
    places = torch.linspace(-1, 1, side, device=small.device)
    central = (-0.9 * (places**2 + places[:, None] ** 2)).exp()
    light = brightest(small)
    shade = smoothstep(light, 0.4, 0.2) * smoothstep(light, 0.005, 0.03)
    share = (shade * central).mean((2, 3), keepdim=True) / central.mean()
    return smoothstep(share, 0.12, 0.5) * smoothstep(
        _quantile(light[..., : side * 2 // 3, :], 0.8), 0.42, 0.7
    )


def finished(small: Tensor) -> Tensor:
    small = _levelled(small)
    pivot, light, colour = pivot_of(small), brightest(small), small.unbind(1)
    fields = local_light(
        surroundings(small, small, pivot, False), {"shadows": 0.95 * _backlight(small)}, False
    )
    maps = stretched(in_order(fields, False), SMALL, SMALL).split(1, 1)
    shift = dot(tone_shares(TORCH, light, pivot, False), maps)
    shift = shift + 0.25 * (_MIDDLE / (luma(small).mean((2, 3), keepdim=True) + 0.02)).log().clamp(0, 0.6)
    small = torch.stack(relight(TORCH, colour, light[:, 0], shift[:, 0], colour, False), 1)
    chroma = (brightest(small) - small.amin(1, keepdim=True)).mean((2, 3), keepdim=True)
    return saturated(small, 1 + 0.1 * smoothstep(chroma, 0.22, 0.08))


def touched_up(small: Tensor) -> Tensor:
    """A photo that someone has finished already takes part of the finish, or all against the light."""
    return lerp(small, finished(small), lerp(0.45, 1, smoothstep(_backlight(small), 0.35, 0.8)))
