"""What a RAW's as-shot white balance says of the light."""

from typing import Any

import numpy as np

from engine.files.metadata.tags import Tags
from engine.files.raw.bayer import camera_to_srgb


def illuminant_matrix(raw: Any, tags: Tags, balance: list[float] | None) -> np.ndarray | None:
    """See `Encoding.to_illuminant`. `None` where the camera's colours or its balance are not known."""
    as_shot, daylight = np.array([balance or raw.camera_whitebalance, raw.daylight_whitebalance])[:, :3]
    to_srgb = camera_to_srgb(raw, bool(tags.image_tag("DNGVersion"))) if raw.num_colors == 3 else None
    if to_srgb is None or not (as_shot.min() > 0 and daylight.min() > 0 and np.linalg.cond(to_srgb) < 1e3):
        return None
    return to_srgb * (daylight / as_shot) @ np.linalg.inv(to_srgb)
