"""How a sensor's counts become light: where it clips, and how bright its camera shows them."""

from typing import Any

import cv2
import numpy as np

from engine.core.film import film_inverse
from engine.files.metadata.tags import Tags, number

# Most cameras put middle grey three and a half stops below clipping, and the film curve has it at 0.18.
USUAL_WHITE = 2.0
_USUAL_BASELINE = 0.25  # such a camera's BaselineExposure in a DNG
_PLAUSIBLE_WHITES = (0.7, 16)
_GRID = 64
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def sensor_range(raw: Any) -> tuple[int, int]:
    """Counts above black: the nominal white, and where this frame really clips.

    A stated white that the sensor never reaches would leave blown highlights pink.
    """
    black = min(raw.black_level_per_channel[: raw.num_colors])
    white = max(raw.white_level - black, 1)
    linear_limit = min((raw.camera_white_level_per_channel or [0])[: raw.num_colors]) - black
    if 0.6 * white < linear_limit < white:
        white = linear_limit
    # Steps of 7 visit every colour of a 2x2 or a 6x6 mosaic.
    high, top = np.quantile(raw.raw_image_visible[::7, ::7], (0.9995, 0.9999)) - black
    piled_up = 0.75 * white < 0.995 * top <= high < white
    return white, int(0.99 * high) if piled_up else white


def stated_white(tags: Tags) -> float | None:
    """The light that a DNG's white level stands for. Other RAWs do not say."""
    if not tags.image_tag("DNGVersion"):
        return None
    stops = sum(number(tags.image_tag(name)) or 0 for name in ("BaselineExposure", "BaselineExposureOffset"))
    return USUAL_WHITE * 2 ** min(max(stops - _USUAL_BASELINE, -4), 8)


def measured_white(pixels: np.ndarray, to_light: np.ndarray, preview: np.ndarray) -> float:
    """The same, from how the camera's own preview shows the middle tones.

    It differs by stops between models, and in modes that underexpose to save highlights. It is a property of
    the camera and not of the scene: a darker frame has a darker preview, and stays darker.
    `to_light` is the matrix from `pixels` to linear sRGB in which the white level is 1.
    """
    height, width = pixels.shape[:2]
    shape = preview.shape[1] / preview.shape[0]  # the camera may have been set to crop
    rows, columns = min(height, round(width / shape)), min(width, round(height * shape))
    step = max(1, rows // (6 * _GRID))
    middle = pixels[(height - rows) // 2 :: step, (width - columns) // 2 :: step]
    light = _inner_grid(middle[: -(-rows // step), : -(-columns // step)]) @ to_light.T @ _LUMINANCE
    shown = _inner_grid(film_inverse(np.arange(256) / 255)[preview]) @ _LUMINANCE
    usable = (shown > 0.02) & (shown < 0.9) & (light > 0)
    if usable.mean() < 0.01:
        return USUAL_WHITE
    # Makers' curves agree best at middle grey.
    weights = np.exp(-(np.log2(shown[usable] / 0.18) ** 2))
    white = np.quantile(shown[usable] / light[usable], 0.5, weights=weights, method="inverted_cdf")
    return float(np.clip(white, *_PLAUSIBLE_WHITES))


def _inner_grid(picture: np.ndarray) -> np.ndarray:
    """Without the edges, which the camera may have brightened or padded."""
    grid = cv2.resize(picture.astype(np.float32), (_GRID, _GRID), interpolation=cv2.INTER_AREA)
    return grid[_GRID // 8 : -_GRID // 8, _GRID // 8 : -_GRID // 8]
