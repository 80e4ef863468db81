"""A user's LUT, as the render takes it."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.adjust.edit import Edit, Lut
from engine.core.errors import LutError, MissingLutError
from engine.library.luts.cube import UNIT, Cube, Table
from engine.library.luts.reading import read_cube
from engine.models.flowlut.table import flat_table, lattice

_SIDES = (33, 65, 129)  # for a LUT that has to be resampled
_CLOSE_ENOUGH = 1 / 255


class RenderTable(NamedTuple):
    changes: np.ndarray  # the LUT less the identity, over 0..1, as a flat table
    side: int


def open_lut(path: Path) -> Lut:
    """For one run: it is read from where it lies. An edit that gets saved needs `import_lut`.

    Raises `LutError`.
    """
    name = re.sub(r"[\\\x00-\x1f]", "_", path.name)
    return Lut(name, read_cube(path).digest, path.absolute())


def check_lut(lut: Lut) -> None:
    """Raises the `LutError` that a render would. Otherwise the next render finds the table ready."""
    _at_full_strength(lut)


def grade_of(edit: Edit) -> RenderTable | None:
    """The edit's LUT at its strength, shared between calls. Raises `LutError`."""
    return _at_strength(edit.lut, edit.lut_strength) if edit.lut and edit.lut_strength else None


@lru_cache(maxsize=2)
def _at_strength(lut: Lut, strength: float) -> RenderTable:
    whole = _at_full_strength(lut)
    return whole if strength == 1 else whole._replace(changes=whole.changes * np.float32(strength))


@lru_cache(maxsize=6)
def _at_full_strength(lut: Lut) -> RenderTable:
    if not os.path.exists(lut.file):  # noqa: PTH110 (never raises)
        raise MissingLutError(f"its LUT, {lut.name}, is not on this computer; choose that file again")
    try:
        cube = read_cube(lut.file)
    except LutError as error:  # which names the copy, by its digest
        raise MissingLutError(f"its LUT, {lut.name}, is damaged; choose that file again") from error
    if cube.digest != lut.digest:
        raise MissingLutError(f"its LUT, {lut.name}, has been changed; choose that file again")
    values = cube.tables[0].values if cube.is_plain else _resampled(cube)
    return RenderTable(flat_table(values - lattice(len(values))), len(values))


def _resampled(cube: Cube) -> np.ndarray:
    """On the coarsest lattice that follows it: a steep curve needs a fine one, which renders more slowly."""
    greys = np.linspace(0, 1, 256)[:, None].repeat(3, 1)
    probes = np.concatenate([greys, np.random.default_rng(0).random((1024, 3))])
    wanted = cube.apply(probes).clip(0, 1)
    for side in _SIDES:
        values = np.stack([cube.apply(plane).astype(np.float32) for plane in lattice(side)])
        if np.abs(Table(values, UNIT).apply(probes).clip(0, 1) - wanted).max() <= _CLOSE_ENOUGH:
            break
    return values
