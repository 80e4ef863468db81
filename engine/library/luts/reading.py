"""Reads .cube files, in Adobe's dialect and in Resolve's."""

import io
import re
from array import array
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from engine.core.disk import open_file
from engine.core.errors import LutError, reason
from engine.library.luts.cube import UNIT, Cube, Table

LARGEST_FILE = 128 << 20
LARGEST_SIDES = {1: 65536, 3: 144}  # by dimensions; 144 is a level-12 Hald image, the largest in common use
_LONGEST_LINE = 1 << 16
_LONGEST_HEADER = 1000  # keywords
_LARGEST_NUMBER = 1e30  # leaves float32 room for sums
_KEYWORD = re.compile(r"[A-Za-z][A-Za-z0-9_]{3,}")  # longer than `nan` and `inf`


class _Line(NamedTuple):
    number: int
    words: list[str]

    def error(self, why: str) -> LutError:
        return LutError(f"line {self.number}: {why}")

    def numbers(self, count: int, *, skip: int = 0) -> list[float]:
        try:
            values = list(map(float, self.words[skip:]))
        except ValueError:
            values = []
        if len(values) != count or not sum(map(abs, values)) < _LARGEST_NUMBER:
            text = " ".join(self.words)[:60]
            wanted = "a number" if count == 1 else f"{count} numbers"
            hint = "; use decimal points, and spaces between numbers" if "," in text else ""
            raise self.error(f"expected {wanted}, not {text!a}{hint}")
        return values


def read_cube(path: Path) -> Cube:
    """Raises `LutError`."""
    try:
        # Only titles and comments go beyond ASCII, so their encoding does not matter.
        with io.TextIOWrapper(open_file(path), "utf-8-sig", "replace") as file:
            if path.stat().st_size > LARGEST_FILE:
                raise LutError(f"it is over the limit of {LARGEST_FILE >> 20} MB")
            return _parse(_lines(file))
    except OSError as error:
        raise LutError(f"the LUT {path.name} cannot be read: {reason(error)}") from error
    except LutError as error:
        raise LutError(f"the LUT {path.name} cannot be used: {error}") from None


def _lines(file: TextIO) -> Iterator[_Line]:
    for number, text in enumerate(iter(partial(file.readline, _LONGEST_LINE), ""), 1):
        if len(text) == _LONGEST_LINE or "\0" in text:
            raise _Line(number, []).error("this is not a .cube file's text; save it as UTF-8")
        if words := text.partition("#")[0].split():
            yield _Line(number, words)


def _parse(lines: Iterator[_Line]) -> Cube:
    header: dict[str, _Line] = {}
    line = _Line(1, [])
    for line in lines:
        if not _KEYWORD.fullmatch(keyword := line.words[0].upper()):
            lines = chain([line], lines)
            break
        # Programs add keywords of their own, which say nothing about the table.
        if keyword in header and keyword.startswith(("LUT_", "DOMAIN_")):
            raise line.error(f"{keyword} was already given on line {header[keyword].number}")
        if len(header) == _LONGEST_HEADER:
            raise line.error("there is still no table")
        header[keyword] = line
    sides = {d: _side(header[key], d) for d in LARGEST_SIDES if (key := f"LUT_{d}D_SIZE") in header}
    if not sides:
        raise line.error("expected LUT_3D_SIZE or LUT_1D_SIZE, and then the table")
    domains = {d: _domain(header, d, is_first=d == min(sides)) for d in sides}
    rows = _rows(lines, sum(side**d for d, side in sides.items()), line)
    tables = []
    for d, side in sides.items():
        values, rows = np.split(rows, [side**d])
        tables.append(Table(values.reshape(*[side] * d, 3), domains[d]))
    return Cube(tuple(tables), "LUT_IN_VIDEO_RANGE" in header, "LUT_OUT_VIDEO_RANGE" in header)


def _side(line: _Line, dimensions: int) -> int:
    [side], largest = line.numbers(1, skip=1), LARGEST_SIDES[dimensions]
    if not (side.is_integer() and 2 <= side <= largest):
        raise line.error(f"{line.words[0]} must be a whole number from 2 to {largest}, not {side:g}")
    return int(side)


def _domain(header: dict[str, _Line], dimensions: int, *, is_first: bool) -> np.ndarray:
    """DOMAIN_MIN and DOMAIN_MAX describe the file's input, so they belong to its first table."""
    domain, line = UNIT.astype(np.float32), None
    for end, keyword in enumerate(("DOMAIN_MIN", "DOMAIN_MAX")):
        if is_first and keyword in header:
            line = header[keyword]
            domain[end] = line.numbers(3, skip=1)
    if (keyword := f"LUT_{dimensions}D_INPUT_RANGE") in header:
        line = header[keyword]
        domain.T[:] = line.numbers(2, skip=1)
    if line and not (domain[1] - domain[0] > 1 / _LARGEST_NUMBER).all():
        raise line.error("the input's minimum must be below its maximum")
    return domain


def _rows(lines: Iterable[_Line], count: int, line: _Line) -> np.ndarray:
    values = array("f")
    for line in lines:
        values.extend(line.numbers(3))
        if len(values) > 3 * count:
            raise line.error(f"the table goes on past the {count} rows that its size calls for")
    if len(values) < 3 * count:
        raise line.error(f"the table ends after {len(values) // 3} of its {count} rows")
    return np.frombuffer(values, np.float32).reshape(count, 3)
