"""How a sensor's counts become light: where it clips, and how bright its camera shows them."""

from typing import Any

import numpy as np

from engine.files.tags import Tags, number

# Cameras meter middle grey about three and a half stops below clipping, and the film curve has it at 0.18.
_CLIPPING_LIGHT = 2.0
_DNG_REFERENCE = 0.25  # the BaselineExposure of a usual camera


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


def exposure_gain(tags: Tags) -> float:
    """The light that the nominal white stands for. It follows the camera's settings, never the scene."""
    if (baseline := number(tags.image_tag("BaselineExposure"))) is not None:
        stops = baseline + (number(tags.image_tag("BaselineExposureOffset")) or 0) - _DNG_REFERENCE
        return _CLIPPING_LIGHT * 2 ** min(max(stops, -4), 8)
    # These modes underexpose the sensor to save highlights, and brighten the JPEG to match.
    if tags.exif.get("Exif.CanonLiOp.HighlightTonePriority") in ("1", "2"):
        return _CLIPPING_LIGHT * 2
    fuji = tags.exif.get("Exif.Fujifilm.DevelopmentDynamicRange") or tags.exif.get(
        "Exif.Fujifilm.AutoDynamicRange"
    )
    return _CLIPPING_LIGHT * {"200": 2, "400": 4, "800": 8}.get(fuji or "", 1)
