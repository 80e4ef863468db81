"""Writes a photo's look as a .cube file, never over anything but its own earlier one."""

import io
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from engine.core.disk import open_file
from engine.export.publish import publish, temporary_file
from engine.files.identity.fingerprint import fingerprint_of


def encode_cube(values: np.ndarray, title: str) -> bytes:
    """`values` is (blue, green, red, 3). Only what every reader knows: ASCII, a title and one 3D table."""
    title = re.sub(r"[^\w .,()+-]", "_", title, flags=re.ASCII)[:100]
    header = f'TITLE "{title}"\nLUT_3D_SIZE {len(values)}'
    np.savetxt(text := io.BytesIO(), values.reshape(-1, 3), "%.6f", header=header, comments="")
    return text.getvalue()


def write_look(values: np.ndarray, photo: Path, path: Path, if_exists: str = "rename") -> tuple[Path, bool]:
    """Returns where the LUT is, and whether it was written now. Raises `OSError`.

    `skip` and `overwrite` apply to this photo's own earlier LUT. Beside any other file it takes a new name.
    """
    mark = f"# Made by Flowlight, for sRGB, from photo {fingerprint_of(photo)}\n".encode()

    def is_own(other: Path) -> bool:
        try:
            with open_file(other) as file:
                return if_exists != "rename" and not other.is_symlink() and file.read(len(mark)) == mark
        except OSError:
            return False

    with temporary_file(path.parent, mark + encode_cube(values, path.stem)) as temporary:
        return publish(temporary, _names(path), is_own, if_exists == "overwrite")


def _names(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem} ({number})") for number in count(2))
