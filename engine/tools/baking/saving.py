"""Saves a photo's look as a .cube file, never over anything but its own earlier one."""

from __future__ import annotations

import io
import re
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.adjust.edit import Edit
from engine.core.disk import open_file

if TYPE_CHECKING:
    from engine.develop.development import Development

SUFFIX = ".cube"
_NOTICEABLE = 4  # 8-bit levels
_BY_PLACE = {
    "denoise": "denoising",
    "clarity": "clarity",
    "sharpen": "sharpening",
    "vignette": "vignette",
    "grain": "grain",
}


class SavedLook(NamedTuple):
    path: Path
    written: bool
    losses: list[str]  # what the LUT cannot hold


def save_look(
    development: Development, edit: Edit, photo: Path, path: Path, if_exists: str, side: int | None = None
) -> SavedLook:
    """Raises `OSError` if it cannot be written, and otherwise what a render would.

    `skip` and `overwrite` apply to this photo's own earlier LUT. Beside any other file it takes a new name.
    """
    from engine.export.publish import publish, temporary_file  # the window opens without these
    from engine.files.identity.picture import fingerprint_of
    from engine.tools.baking.table import bake

    baked, losses = bake(development, edit, side), []
    mark = f"# Made by Flowlight, for sRGB, from photo {fingerprint_of(photo)}\n".encode()

    def is_own(other: Path) -> bool:
        try:
            with open_file(other) as file:
                return if_exists != "rename" and not other.is_symlink() and file.read(len(mark)) == mark
        except OSError:
            return False

    names = chain([path], (path.with_stem(f"{path.stem} ({number})") for number in count(2)))
    with temporary_file(path.parent, mark + encode_cube(baked.values, path.stem)) as temporary:
        placed, written = publish(temporary, names, is_own, if_exists == "overwrite")
    if written and baked.missed > _NOTICEABLE:
        losses.append(f"a LUT cannot hold its local corrections, about {baked.missed:.0f} levels in 255")
    resolved = development.resolve(edit)
    if written and (left_out := [word for name, word in _BY_PLACE.items() if getattr(resolved, name)]):
        *others, last = left_out
        losses.append(f"a LUT cannot hold its {', '.join(others)}{' or ' * bool(others)}{last}")
    return SavedLook(placed, written, losses)


def encode_cube(values: np.ndarray, title: str) -> bytes:
    """`values` is (blue, green, red, 3). Only what every reader knows: ASCII, a title and one 3D table."""
    title = re.sub(r"[^\w .,()+-]", "_", title, flags=re.ASCII)[:100]
    header = f'TITLE "{title}"\nLUT_3D_SIZE {len(values)}'
    np.savetxt(text := io.BytesIO(), values.reshape(-1, 3), "%.6f", header=header, comments="")
    return text.getvalue()
