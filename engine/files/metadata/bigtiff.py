"""BigTIFF's metadata, which exiv2 cannot read."""

import struct
import warnings
from typing import BinaryIO

import numpy as np
from PIL import Image

BIGTIFF_HEADS = (b"II+\0", b"MM\0+")

_STRIPS = {273: "Exif.Image.StripOffsets", 279: "Exif.Image.StripByteCounts"}
_POINTERS = (*_STRIPS, 330)  # to strips and to other pictures, which Pillow would try to move

warnings.filterwarnings("ignore", module=r"PIL\.TiffImagePlugin")  # a bad file gets one line, which is ours


def as_classic_tiff(file: BinaryIO) -> tuple[bytes, dict[str, str]]:
    """A TIFF that has the first picture's tags and no pixels, and the tags that say where the pixels lie.

    Raises `ValueError` if they are damaged.
    """
    head, exif = file.read(16), Image.Exif()
    exif.bigtiff, exif.endian = True, "<" if head.startswith(b"II") else ">"
    try:
        exif.load_from_fp(file, struct.unpack(exif.endian + "Q", head[8:])[0])
        strips = {key: " ".join(map(str, np.ravel(exif.get(tag, ())))) for tag, key in _STRIPS.items()}
        for tag in _POINTERS:
            exif.pop(tag, None)
        for tag, value in exif.items():
            if isinstance(value, str) and not value.isascii():  # Pillow reads Latin-1, and writes only ASCII
                exif[tag] = value.encode("latin-1")
        exif.bigtiff = False
        return exif.tobytes().removeprefix(b"Exif\0\0"), strips
    except (struct.error, TypeError, AttributeError, SyntaxError) as error:
        raise ValueError("damaged tags") from error
