"""Any photo file to a `Photo`."""

from pathlib import Path

import numpy as np
import pyvips
import rawpy

from engine.files.errors import PhotoError
from engine.files.kinds import RAW_SUFFIXES
from engine.photo import CURVE_POINTS, Encoding, Photo


def read_photo(path: Path, *, lens_correction: bool = True) -> Photo:
    try:
        if path.suffix.lower() in RAW_SUFFIXES:
            with path.open("rb") as file, rawpy.imread(file) as raw:
                pixels = raw.postprocess(use_camera_wb=True, no_auto_bright=True, gamma=(1, 1), output_bps=16)
            curve = np.linspace(0, 2, CURVE_POINTS, dtype=np.float32)
            return Photo(np.ascontiguousarray(pixels), Encoding(curve, np.eye(3, dtype=np.float32), True))
        image = pyvips.Image.new_from_buffer(path.read_bytes(), "", fail_on="truncated").autorot()
        image = image.colourspace("rgb16" if image.format == "ushort" else "srgb")
        return Photo(np.ascontiguousarray(image[:3].numpy()))
    except (OSError, pyvips.Error, rawpy.LibRawError) as error:
        raise PhotoError("the file cannot be read") from error
