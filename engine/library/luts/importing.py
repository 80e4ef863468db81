"""Keeps a copy of each LUT that an edit names, so that the user's own file may move or change."""

from dataclasses import replace
from pathlib import Path

from engine.adjust.edit import Lut
from engine.core.disk import write_atomically
from engine.core.errors import LutError, reason
from engine.library.luts.grading import check_lut, open_lut
from engine.library.places import lut_copy_of


def import_lut(path: Path) -> Lut:
    """Also mends every saved edit that names this LUT, under whatever name. Raises `LutError`."""
    lut = open_lut(path)
    lut = replace(lut, file=lut_copy_of(lut.digest))
    try:
        lut.file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(lut.file, path.read_bytes())
    except OSError as error:
        raise LutError(f"the LUT {lut.name} cannot be copied to the data folder: {reason(error)}") from error
    check_lut(lut)
    return lut
