"""Telling a RAW that its camera merged from several exposures. Its counts are white-balanced already."""

from contextlib import suppress
from pathlib import Path

import exiv2

from engine.files.metadata.excerpt import metadata_of
from engine.files.metadata.tags import EXIV2_ERRORS, EXIV2_LOCK

_MAKERS = ("canon", "nikon", "pentax", "ricoh")
# The maker note's tag, and which of its numbers is not zero.
_SIGNS = {
    "Exif.CanonMe.MultiExposure": 0,
    "Exif.NikonMe.MultiExposureMode": 0,
    "Exif.Pentax.ShotInfo": 10,
    "Exif.PentaxDng.ShotInfo": 10,
}


def may_be_multiple_exposure(path: Path, maker: str) -> bool:
    """`maker` is in lower case."""
    if not maker.startswith(_MAKERS):
        return False
    with path.open("rb") as file, EXIV2_LOCK, suppress(*EXIV2_ERRORS):
        image = exiv2.ImageFactory.open(metadata_of(file))
        image.readMetadata()
        exif = image.exifData()
        signs = (exif[key].toString().split()[at : at + 1] for key, at in _SIGNS.items() if key in exif)
        return any(int(sign[0]) % 16 for sign in signs if sign)  # Pentax has other things in the high bits
    return False
