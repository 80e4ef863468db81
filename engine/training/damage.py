"""Ways to spoil or darken a picture, (H, W, 3) float, for a network to undo."""

from collections.abc import Callable

import cv2
import numpy as np

from engine.core.spaces import linear_to_srgb
from engine.training.batches import as_float
from engine.training.noise import log_uniform

Change = Callable[[np.ndarray], np.ndarray]

_OFTEN = 0.2  # of each change to a real shot. More often costs colour accuracy on held-out scenes
_SHARES = np.linspace(0.01, 0.99, 15)
_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)


def curves_between(source: np.ndarray, result: np.ndarray) -> np.ndarray:
    """The curve for each channel, (3, 256), that gives one picture's tones the spread of the other's."""
    before, after = (np.quantile(as_float(p).reshape(-1, 3), _SHARES, axis=0).T for p in (source, result))
    curves = []
    for x, y in zip(before, after, strict=True):
        end = min(y[-1] + (1 - x[-1]) * (y[-1] + 0.01) / (x[-1] + 0.01), 1)
        curves.append(np.interp(_LEVELS, [-1e-3, *x, 1.001], [max(y[0] - x[0], 0), *y, end]))
    smooth = cv2.blur(np.stack(curves) - _LEVELS, (21, 1), borderType=cv2.BORDER_REPLICATE)
    return (smooth + _LEVELS).clip(0, 1).astype(np.float32)


def apply_curves(picture: np.ndarray, curves: np.ndarray) -> np.ndarray:
    return curves[np.arange(3), (picture.clip(0, 1) * 255 + 0.5).astype(np.intp)]


def expose(picture: np.ndarray, stops: float | np.ndarray) -> np.ndarray:
    """Whites stay white when darkened only as far as a camera's shoulder would keep them."""
    gain = np.float32(2) ** np.asarray(stops / 2.2, np.float32)
    return np.minimum(picture * gain / (1 + (gain - 1) * 0.5 * picture * picture), 1)


def saturate(picture: np.ndarray, factor: float) -> np.ndarray:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None]
    return (grey + np.float32(factor) * (picture - grey)).clip(0, 1)


def tint(picture: np.ndarray, rng: np.random.Generator, spread: float) -> np.ndarray:
    warmth, green = rng.normal(0, spread, 2)
    return expose(picture, np.array([warmth, 0.35 * green, -warmth]))


def jitter(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The same shot from another camera, or a moment later. It should come out the same."""
    exposed = tint(expose(picture, rng.normal(0, 0.25)), rng, 0.04)
    return saturate(exposed ** np.float32(log_uniform(rng, 0.94, 1.06)), rng.uniform(0.85, 1.05))


def backlight(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Darkens all but the brightest large areas."""
    light = cv2.bilateralFilter(picture.max(2), 7, 0.15, 3)
    sky = np.quantile(light, rng.uniform(0.7, 0.85))
    if sky < 0.65:
        return expose(picture, -1.2)
    shade = np.clip((sky - light) / 0.25, 0, 1)[..., None]
    return expose(picture, -rng.uniform(1.2, 2.8) * shade * shade * (3 - 2 * shade))


def soften(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Not a fault: the gentler finish of a film scan or a matte edit, to be left as it is."""
    black = np.float32(rng.uniform(0, 0.05))
    return tint(black + (1 - black) * expose(picture, -rng.uniform(0, 0.7)), rng, 0.1)


def nightfall(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Not a fault: a low-key picture with a few bright lights, of which finished sets hold too few."""
    light = picture.max(2, keepdims=True) + 1e-3
    lamps = np.float32(np.quantile(light, rng.uniform(0.97, 0.998)))
    share = np.minimum(light / lamps, 1)
    dusk = share ** np.float32(rng.uniform(1.5, 3))
    dusk *= min(rng.uniform(0.06, 0.2) / float(dusk.mean()), 1)
    return picture / light * np.maximum(dusk, share**24)


def spoil(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One plain fault, bad enough that nobody would take it for a choice."""
    fault = rng.random()
    if fault < 0.27:
        picture = expose(picture, -rng.uniform(0.8, 2.4))
    elif fault < 0.35:
        picture = expose(picture, rng.uniform(0.8, 1.5))
    elif fault < 0.5:
        black, white = rng.uniform(0.04, 0.22), rng.uniform(0.75, 0.98)
        picture = saturate(np.float32(black) + np.float32(white - black) * picture, rng.uniform(0.75, 1))
    else:
        picture = backlight(picture, rng)
    return tint(picture, rng, 0.25 if rng.random() < 0.3 else 0.04)


def _balance(picture: np.ndarray) -> np.ndarray:
    means = picture[::4, ::4].mean((0, 1))
    return means / (means.mean() + 1e-6)


def _noise_floor(rng: np.random.Generator, most: float) -> np.ndarray:
    """Noise that is clipped at zero lifts each channel's black by its own amount."""
    return (rng.uniform(0, most) * rng.uniform(0.2, 1, 3)).astype(np.float32)


def other_camera(dark: np.ndarray, bright: np.ndarray, rng: np.random.Generator) -> Change:
    """Cameras differ in the black, contrast and colour of a dark shot, and CRFI must serve them all."""
    lifted, bent, duller, truer = rng.random(4) < _OFTEN
    black = _noise_floor(rng, 0.3 * dark.mean()) * lifted
    power, saturation = log_uniform(rng, 0.8, 1.15) ** int(bent), log_uniform(rng, 0.7, 1.1) ** int(duller)
    # With less of its cast, so that a cast is read from the picture, not recalled.
    cast = np.float32(rng.uniform(0.3, 1.1) * truer) * (_balance(dark) - _balance(bright)) * dark.mean()

    def rendered(colours: np.ndarray) -> np.ndarray:
        return saturate((np.maximum(colours - cast, 0) + black) ** power, saturation)

    gain = dark.mean() * log_uniform(rng, 0.85, 1.18) / (rendered(dark).mean() + 1e-6)
    return lambda colours: gain * rendered(colours)


def underexposure(rng: np.random.Generator) -> Change:
    """Of a finished photo: by less light, or by an editor that scales the values."""
    if rng.random() < 0.3:
        gain = log_uniform(rng, 0.06, 0.5)
        return lambda colours: gain * colours
    flare, power, light = rng.uniform(0, 0.04), rng.uniform(1.9, 2.4), 2 ** -rng.uniform(1, 6.5)
    floor = _noise_floor(rng, 2.5 / 255) * (rng.random() < 0.5)
    return lambda colours: np.hypot(linear_to_srgb(light * (flare * colours + colours**power)), floor)
