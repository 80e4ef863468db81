"""Saves a photo's look as a .cube file, for a worker or for `flowlight lut`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from engine.adjust.edit import Edit

if TYPE_CHECKING:
    from engine.develop.development import Development

SUFFIX = ".cube"
_NOTICEABLE = 4  # 8-bit levels


class SavedLook(NamedTuple):
    path: Path
    written: bool
    losses: list[str]  # what the LUT cannot hold


def save_look(
    development: Development, edit: Edit, photo: Path, path: Path, if_exists: str, side: int | None = None
) -> SavedLook:
    """Raises `OSError` if it cannot be written, and otherwise what a render would."""
    from engine.tools.baking.table import bake
    from engine.tools.baking.writing import write_look

    baked, losses = bake(development, edit, side), []
    path, written = write_look(baked.values, photo, path, if_exists)
    if written and baked.missed > _NOTICEABLE:
        losses.append(f"a LUT cannot hold its local corrections, about {baked.missed:.0f} levels in 255")
    if written and development.resolve(edit).denoise:
        losses.append("a LUT cannot hold its denoising")
    return SavedLook(path, written, losses)
