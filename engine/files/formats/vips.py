"""libvips, set up for this program, and arrays passed to it and back without a copy."""

import logging

import numpy as np
import pyvips
from pyvips.vimage import FORMAT_TO_TYPESTR

pyvips.cache_set_max(0)  # the cache would keep whole photos alive, and their files open
logging.getLogger("pyvips").setLevel(logging.CRITICAL)  # a bad file gets one line, which is ours


def to_vips(pixels: np.ndarray, interpretation: str | None = None) -> pyvips.Image:
    usual = "rgb16" if pixels.dtype == np.uint16 else "srgb"
    return pyvips.Image.new_from_array(np.ascontiguousarray(pixels), interpretation=interpretation or usual)


def to_array(image: pyvips.Image) -> np.ndarray:
    """Always (H, W, bands)."""
    # NumPy's memory comes in huge pages, which are far quicker to fill for the first time than libvips's.
    array = np.empty((image.height, image.width, image.bands), FORMAT_TO_TYPESTR[image.format])
    image.write(
        pyvips.Image.new_from_memory(array.data, image.width, image.height, image.bands, image.format)
    )
    return array
