"""LibRaw's own development, for the sensors that the kernel does not take, and for half-size drafts."""

from typing import Any

import cv2
import numpy as np
import rawpy

from engine.core.spaces import REC2020


def develop_by_libraw(
    raw: Any, clip: int, balance: list[float] | None, *, half_size: bool = False
) -> tuple[np.ndarray, float, np.ndarray]:
    """Pixels that lie as the sensor does, how many times `clip` their 65535 is, and their matrix to sRGB."""
    # Without a matrix LibRaw converts nothing, whichever space it is asked for.
    wide = raw.num_colors > 1 and (raw.color_matrix.any() or raw.rgb_xyz_matrix.any())
    # For X-Trans, LibRaw takes PPG to mean one pass of Markesteijn's method, and AHD three slow ones.
    is_x_trans = np.shape(raw.raw_pattern) == (6, 6)
    if balance and raw.num_colors == 3:
        # Where the camera has balanced the counts already, LibRaw divides only three of the gains by the
        # camera's, and then scales all by the largest. It takes a fourth of zero to be the same as green's.
        balance = [*balance[:3], 0]
    pixels = raw.postprocess(
        demosaic_algorithm=rawpy.DemosaicAlgorithm.PPG if is_x_trans else rawpy.DemosaicAlgorithm.AHD,
        half_size=half_size,
        # Without the camera's, it would guess for each frame.
        use_camera_wb=not balance and raw.camera_whitebalance[0] > 0,
        user_wb=balance,
        output_color=rawpy.ColorSpace.Rec2020 if wide else rawpy.ColorSpace.sRGB,
        output_bps=16,
        gamma=(1, 1),
        no_auto_bright=True,
        adjust_maximum_thr=0,
        user_sat=clip,
        highlight_mode=rawpy.HighlightMode.Blend,
        user_flip=0,
    )
    if pixels.shape[2] == 1:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)
    # To clip no channel, LibRaw fits the strongest into 16 bits, which leaves white lower.
    gains = raw.auto_whitebalance[: raw.num_colors]
    return pixels, max(gains) / max(min(gains), 0.01), REC2020.to_srgb if wide else np.eye(3)
