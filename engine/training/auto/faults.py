"""What goes wrong with photos, done to a batch of good ones: (B, 3, H, W), sRGB-encoded."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from engine.core.arrays import lerp
from engine.core.colour import decode_srgb, encode_srgb
from engine.core.guided import blur, smoothstep
from engine.models.small_copies import brightest, luma
from engine.models.tensor_ops import TORCH
from engine.training.auto.dice import Dice


def exposed(pictures: Tensor, stops: Tensor, shoulder: Tensor | float = 0.0) -> Tensor:
    """With a `shoulder` near 1, the light changes beneath a camera's curve, and white falls slowly."""
    light = decode_srgb(TORCH, pictures)
    light = light / (1 - shoulder * light) * 2**stops
    return encode_srgb(TORCH, light / (1 + shoulder * light)).clamp(0, 1)


def cast_of(warmth: Tensor, green: Tensor) -> Tensor:
    """In stops for each channel."""
    return torch.cat([0.55 * warmth, green, -warmth], 1)


def veiled(pictures: Tensor, veil: Tensor, air: Tensor | float) -> Tensor:
    return encode_srgb(TORCH, lerp(decode_srgb(TORCH, pictures), air, veil))


def saturated(pictures: Tensor, factor: Tensor) -> Tensor:
    return lerp(luma(pictures), pictures, factor).clamp(0, 1)


def jittered(pictures: Tensor, dice: Dice) -> Tensor:
    """The same shot from another camera, or a moment later."""
    stops = dice.normal(0.2) + cast_of(dice.normal(0.04), dice.normal(0.015))
    return saturated(exposed(pictures, stops, 0.5) ** dice.normal(0.03).exp(), dice.between(0.92, 1.04))


def misexposed(pictures: Tensor, dice: Dice) -> Tensor:
    kind = dice.between(0, 1)
    under = torch.where(kind < 0.14, dice.between(-6, -2), dice.between(-2.1, -0.4))
    stops = torch.where(kind < 0.72, under, dice.between(0.3, 1.3))
    by_camera = dice.chance(0.45)
    toe = 1 - by_camera * dice.between(0, 0.06) * stops.clamp(-3, 1)
    return exposed(pictures, stops, by_camera * dice.between(0.3, 0.9)) ** toe


def miscoloured(pictures: Tensor, dice: Dice) -> Tensor:
    warmth = dice.sign() * dice.between(0.2, 1.1) * dice.chance(0.9)
    stops = cast_of(warmth, dice.normal(0.12) + 0.12 * warmth * dice.between(0, 1))
    stops = stops * (1 + dice.chance(0.2) * dice.field(0.4))  # two kinds of light
    kept = torch.where(dice.chance(0.25), stops.amax(1, keepdim=True), luma(stops) * dice.between(0, 1))
    return exposed(pictures, stops - kept, dice.chance(0.4) * dice.between(0.3, 0.9))


def hazy(pictures: Tensor, dice: Dice) -> Tensor:
    distance = 1 + dice.chance(0.35) * (dice.between(0, 1.4) * (0.5 - dice.down) + dice.field(0.15))
    air = dice.between(0.5, 1) * 2 ** (cast_of(dice.normal(0.06) - 0.03, dice.normal(0.01)))
    misty = veiled(pictures, dice.between(0.08, 0.58) ** 2 * distance.clamp_min(0), air)
    flat = lerp(dice.between(0.02, 0.3), dice.between(0.72, 1), pictures)
    return torch.where(dice.chance(0.6), misty, flat).clamp(0, 1)


def backlit(pictures: Tensor, dice: Dice) -> Tensor:
    """All but the bright areas, high in the frame, are left in shade."""
    light = brightest(pictures)
    brightness = lerp(light, blur(light, 2.0), 0.5) + dice.between(0, 0.7) * (0.45 - dice.down).clamp_max(0.1)
    shade = smoothstep(brightness, edge := dice.between(0.65, 0.85), edge - dice.between(0.12, 0.35))
    skylight = cast_of(-dice.between(0, 0.4), dice.normal(0.02))
    return exposed(pictures, (skylight - dice.between(0.8, 3.2)) * shade, 0.3)


def unevenly_lit(pictures: Tensor, dice: Dice) -> Tensor:
    away = (dice.across - dice.between(0.3, 0.7)) ** 2 + (dice.down - dice.between(0.3, 0.7)) ** 2
    return exposed(pictures, -dice.between(1, 4) * away, 0.5)


def spoilt(pictures: Tensor, rng: np.random.Generator) -> Tensor:
    for fault, odds in (
        (hazy, 0.25),
        (backlit, 0.1),
        (unevenly_lit, 0.04),
        (miscoloured, 0.5),
        (misexposed, 0.55),
    ):
        if len(chosen := pictures[is_chosen := Dice(pictures, rng).chance(odds).flatten()]):
            pictures = pictures.index_put((is_chosen,), fault(chosen, Dice(chosen, rng)))
    return pictures


def spoilt_once(pictures: Tensor, dice: Dice) -> Tensor:
    """Most real photos have one fault at most."""
    kind = dice.between(0, 1)
    stops = torch.where(kind < 0.16, dice.between(0.4, 1.2), dice.between(-1.8, -0.5))
    misexposed = exposed(pictures, stops, dice.chance(0.3) * dice.between(0.3, 0.9))
    return torch.where(
        kind < 0.46, misexposed, torch.where(kind < 0.72, hazy(pictures, dice), miscoloured(pictures, dice))
    )


def with_lamp(pictures: Tensor, dice: Dice) -> Tensor:
    """Not a fault: a small light in the frame, which says nothing of how the rest is exposed."""
    across, down = (dice.across - dice.between(0, 1)).abs(), (dice.down - dice.between(0, 0.9)).abs()
    down = down * dice.between(0.6, 1.3)
    away = torch.where(dice.chance(0.5), torch.hypot(across, down), torch.maximum(across, down))
    lamp = smoothstep(away / dice.between(0.008, 0.08), 1.0, dice.between(0.4, 1.3).clamp_max(0.95))
    colour = cast_of(dice.between(0, 0.9), dice.normal(0.05)) * dice.chance(0.5)
    return lerp(pictures, exposed(torch.ones_like(pictures), colour), lamp)


def at_night(pictures: Tensor, subject: Tensor, dice: Dice) -> Tensor:
    """Not a fault: something lit, of any size, under an empty sky."""
    size = dice.between(1, 2.4) ** 2
    window = torch.cat([size, 0 * size, dice.normal(0.2) * size, 0 * size, size, dice.normal(0.15) * size], 1)
    places = F.affine_grid(window.view(-1, 2, 3), list(pictures.shape), align_corners=False)
    lit, subject = (F.grid_sample(one, places, align_corners=False) for one in (pictures, subject))
    glow = blur(subject, 12.0) * dice.between(0, 0.3) + dice.between(0, 0.09) * (1 + dice.field(0.3))
    sky = glow * 2 ** cast_of(dice.normal(0.6), dice.normal(0.1)) * dice.chance(0.85)
    land = smoothstep(dice.down + dice.field(0.04), horizon := dice.between(0.45, 1.2), horizon + 0.03)
    dark = lerp(sky.clamp_min(0), pictures.flip(3) * dice.between(0, 0.08), land)
    return lerp(
        dark, exposed(lit, dice.between(-1.2, 1) + cast_of(dice.normal(0.5) + 0.3, 0 * size)), subject
    )


def at_dusk(pictures: Tensor, dice: Dice) -> Tensor:
    """Not a fault: the same lights, with all between them darker."""
    return pictures * brightest(pictures).clamp_min(0.02) ** (dice.between(0, 0.9) * dice.chance(0.5))


def plain_field(pictures: Tensor, dice: Dice) -> Tensor:
    """Snow, a white wall or a clear sky, which is neither overexposed, hazy nor under a cast."""
    light = luma(pictures.flip(3))
    pale = dice.between(0.78, 0.94) + dice.between(0.05, 0.3) * (light - light.mean((2, 3), keepdim=True))
    pale = (pale + dice.field(0.02)) * (1 + 0.03 * cast_of(dice.normal(0.6) - 0.4, dice.normal(0.1)))
    depth = dice.between(0.3, 1) - dice.between(0, 0.35) * dice.down + dice.field(0.04)
    blue = torch.cat([1 - 0.8 * depth, 1 - dice.between(0.33, 0.48) * depth, 1 - 0.05 * depth], 1)
    return torch.where(dice.chance(0.5), pale, blue * dice.between(0.72, 0.98)).clamp(0, 0.98)


def at_sunset(pictures: Tensor, dice: Dice) -> Tensor:
    """Not a fault: a glowing sky over dark land, of which the sets hold too few."""
    light = brightest(pictures)
    sky = smoothstep(lerp(light, blur(light, 1.5), 0.5), 0.4, 0.75)
    glow = (-(((dice.down - dice.between(0.3, 0.65)) / dice.between(0.2, 0.7)) ** 2)).exp()
    warmth = lerp(dice.between(-0.5, 1.6), dice.between(1.2, 3.5), glow)
    colour = cast_of(warmth, warmth * dice.between(-0.4, 0.05))
    stops = colour - colour.amax(1, keepdim=True) - (1 - glow) * dice.between(0, 1.8)
    return exposed(saturated(pictures, dice.between(0.2, 0.8)), stops - (1 - sky) * dice.between(1, 4.5))


def under_water(pictures: Tensor, dice: Dice) -> Tensor:
    """Water of any kind, from clear blue to murky green: it absorbs light, and scatters its own."""
    depth = (1 + dice.between(0, 1.2) * (0.5 - dice.down) + dice.field(0.2)).clamp_min(0.1)
    greenness = dice.between(-1, 1) * dice.between(0.2, 1.2)
    absorbed = torch.cat([dice.between(0.2, 2.8), (-0.7 * greenness).relu(), greenness.relu()], 1)
    water = (-absorbed * dice.between(0.8, 1.6) + dice.normal(0.1, 3)).exp() * dice.between(0.1, 0.6)
    lit = exposed(pictures, dice.between(-1.2, 0.5) - 1.44 * absorbed * depth)
    return veiled(lit, (dice.between(0, 0.5) * depth).clamp_max(0.85), water).clamp(0, 1)
