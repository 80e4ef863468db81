"""The statistics of a photo that a photographer, or an auto button, goes by in setting its sliders."""

import numpy as np

from engine.models.small_copies import LUMA

_LUMA = np.array(LUMA, np.float32)


def measure(smalls: np.ndarray) -> dict[str, np.ndarray]:
    """Statistics of small copies, (B, 3, H, W), by the kind of slider that they bear on: (B, count) each.

    Each is on the scale on which the usual correction for it is a straight line.
    """
    colours = smalls[..., ::2, ::2].reshape(len(smalls), 3, -1)  # the pixels that the generator ranks
    luma, top, bottom = _LUMA @ colours, colours.max(1), colours.min(1)
    shares = 0.002, 0.01, 0.1, 0.5, 0.9, 0.99, 0.998
    darkest, dark, shade, median, lit, bright, brightest = _quantiles(luma, *shares)
    (floor,), (ceiling,) = _quantiles(bottom, 0.005), _quantiles(top, 0.995)
    mean, linear = luma.mean(1), np.sqrt(np.square(luma).mean(1))
    tone = [darkest, dark, shade, floor, mean, median, np.log(luma + 0.02).mean(1), _log(luma.std(1))]
    tone += [_log(level) for level in (mean, median, linear, lit, bright, ceiling)]
    tone += [_log(span) for span in (brightest - darkest, bright - dark, ceiling - floor)]
    for middle in (mean, median):
        stretched = (middle - dark) / (bright - dark + 1e-3)
        tone += [np.log(-np.log(level.clip(0.03, 0.95))) for level in (middle, stretched)]

    lows, middles, highs = _quantiles(colours, 0.003, 0.5, 0.997)
    levels = (colours.mean(2), np.sqrt(np.square(colours).mean(2)), middles, highs, highs - lows)
    tone += [lows.mean(1), _log(highs - lows).mean(1)]
    red, green, blue = np.stack([*map(_log, levels), lows], 2).transpose(1, 0, 2)
    chroma = top - bottom
    vividness = [chroma.mean(1), _log(chroma.mean(1)), (chroma / (top + 0.02)).mean(1)]
    # A cast that is set before the exposure has to follow the exposure to come out the same.
    light = np.stack([_log(linear), _log(median), _log(bright - dark)], 1)
    return {
        "tone": np.stack(tone, 1),
        "warmth": np.hstack([red - blue, light]),
        "tint": np.hstack([green - (red + blue) / 2, light]),
        "colour": np.hstack([np.stack(vividness, 1), light]),
    }


def _quantiles(values: np.ndarray, *shares: float) -> list[np.ndarray]:
    ordered = np.sort(values)
    return [ordered[..., round(share * (values.shape[-1] - 1))] for share in shares]


def _log(level: np.ndarray) -> np.ndarray:
    return np.log(level + 0.02)
