"""Made-up photos with straight lines in them, and a camera that is held askew."""

import cv2
import numpy as np

from engine.adjust.edit import Edit
from engine.adjust.frame import frame_of

SIZE = (600, 400)


def facade():
    pixels = np.full((*SIZE[::-1], 3), 190, np.uint8)
    for x in range(20, SIZE[0], 70):
        for y in range(15, SIZE[1], 100):
            pixels[y : y + 75, x : x + 35] = 60
    return pixels


def seascape():
    pixels = np.full((*SIZE[::-1], 3), (170, 190, 220), np.uint8)
    pixels[170:] = 30, 70, 110
    return pixels


def askew(pixels, **framing):
    frame = frame_of(Edit(**framing), pixels.shape[1::-1])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_CUBIC
    return cv2.warpPerspective(
        pixels, frame.to_photo, frame.size, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
