"""The shipped styles and the user's own: finding, checking and adding them (docs/styles.md)."""

import hashlib
import io
import json
import math
import os
import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from assets import WEIGHTS
from engine.adjust.edit import STYLES
from engine.core.disk import write_atomically
from engine.core.errors import PhotoError, reason
from engine.library.places import data_folder

SUFFIX = ".safetensors"
VERSION, VERSION_KEY = 1, "flowlight_style"
_CHECKSUM_KEY, _NOTES = "sha256", "__metadata__"
_LONGEST_HEADER = 1 << 24
LONGEST_NAME = 60  # at four bytes a character, it still fits a file's name
_LARGEST_WEIGHT = 1e4  # a damaged file can hold finite numbers that overflow in the first layer
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)

Weights = Mapping[str, np.ndarray]


class StyleError(PhotoError):
    """A style is missing or malformed, or cannot be added. The message is one line, and names it."""


def styles_folder() -> Path:
    return data_folder() / "styles"


def style_names() -> tuple[str, ...]:
    """The shipped styles, and then the user's. It opens no file, so a damaged one is listed too."""
    return (*STYLES, *sorted(_user_styles(), key=str.casefold))


def style_path(name: str) -> Path:
    """The file of a style that is there and sound. Raises `StyleError`."""
    if name in STYLES:
        return WEIGHTS / f"{name}{SUFFIX}"
    path = _user_path(name)
    try:
        status = path.stat()
    except OSError as error:
        raise StyleError(f"the style {name!r} cannot be read: {reason(error)}") from error
    _check_once(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    return path


def check_new_name(name: str, *, replace: bool = False) -> str:
    """The name as it will be listed, if a style may be saved under it. Raises `StyleError`."""
    name = unicodedata.normalize("NFC", name)
    if fault := _fault_in(name):
        raise StyleError(f"{name!r} cannot name a style: {fault}")
    # Whatever the case, since the file may travel to a disk that ignores it.
    taken = next((other for other in _user_styles() if other.casefold() == name.casefold()), None)
    if taken and not replace:
        raise StyleError(f"there is already a style named {taken!r}")
    return taken or name


def save_style(name: str, weights: Weights, *, replace: bool = False) -> Path:
    """Adds a style to the user's, whole or not at all. Raises `StyleError`."""
    name = check_new_name(name, replace=replace)
    _check_weights(weights, f"the style {name!r}")
    content = _serialised(weights)
    path = _user_styles().get(name, styles_folder() / f"{name}{SUFFIX}")
    claimed = False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not replace:
            path.touch(exist_ok=False)  # another process may have taken the name since it was checked
            claimed = True
        write_atomically(path, content)
    except OSError as error:
        if claimed:
            path.unlink(missing_ok=True)
        raise StyleError(f"the style {name!r} cannot be saved in {path.parent}: {reason(error)}") from error
    return path


def install_style(file: Path, name: str | None = None, *, replace: bool = False) -> str:
    """Copies in a colleague's file, by default under its own name, and returns the name."""
    weights = read_style(file)
    name = check_new_name(file.stem if name is None else name, replace=replace)
    save_style(name, weights, replace=replace)
    return name


def remove_style(name: str) -> None:
    if name in STYLES:
        raise StyleError(f"the style {name!r} comes with Flowlight, and cannot be removed")
    try:
        _user_path(name).unlink()
    except OSError as error:
        raise StyleError(f"the style {name!r} cannot be removed: {reason(error)}") from error


def read_style(file: Path) -> dict[str, np.ndarray]:
    """The checked weights in a file. The format holds only numbers and text, so nothing in it can run."""
    what = f"the style {file.stem!r}"
    if not os.path.isfile(file):  # noqa: PTH113 (never raises; opening a pipe would wait for ever)
        raise StyleError(f"{what} cannot be read: there is no such file")
    try:
        with file.open("rb") as opened:  # safetensors would map it, and die if it were shortened meanwhile
            header = _header_of(opened)
            # `flowlight train flowlut` writes the same tensors, with no version.
            notes = header.get(_NOTES) or {}
            if int(notes.get(VERSION_KEY, VERSION)) > VERSION:
                raise StyleError(f"{what} needs a newer Flowlight")
            if _layout_of(header) != _layout():
                raise StyleError(f"{what} does not hold a Flowlight style's weights")
            start, length = opened.tell(), sum(4 * math.prod(shape) for _, shape in _layout().values())
            opened.seek(0)
            content = opened.read(start + length + 1)  # a byte too many is refused
        weights = load(content)
    except OSError as error:
        raise StyleError(f"{what} cannot be read: {reason(error)}") from error
    except (SafetensorError, ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise StyleError(f"{what} is damaged, or is not a style") from error
    _check_weights(weights, what)
    # Without a checksum, a copy that stopped shows in the last weight, which learning never leaves at zero.
    if notes[_CHECKSUM_KEY] != _checksum(content[start:]) if _CHECKSUM_KEY in notes else not content[-1]:
        raise StyleError(f"{what} is damaged or cut off")
    return weights


def _serialised(weights: Weights) -> bytes:
    """The notes are added here because safetensors writes them in another order each time."""
    plain = io.BytesIO(save({key: np.ascontiguousarray(weights[key]) for key in weights}))
    tensors, numbers = _header_of(plain), plain.read()
    header = json.dumps({_NOTES: {VERSION_KEY: str(VERSION), _CHECKSUM_KEY: _checksum(numbers)}} | tensors)
    header += " " * (-len(header) % 8)
    return len(header).to_bytes(8, "little") + header.encode() + numbers


def _checksum(numbers: bytes) -> str:
    return hashlib.sha256(numbers).hexdigest()


def _header_of(file: BinaryIO) -> dict[str, Any]:
    return json.loads(file.read(min(int.from_bytes(file.read(8), "little"), _LONGEST_HEADER)))


def _fault_in(name: str) -> str:
    """Why some system could not hold the name as a file's, if so."""
    if not 0 < len(name) <= LONGEST_NAME:
        return f"it needs 1 to {LONGEST_NAME} characters"
    if not name.isprintable() or set(name) & set('/\\:*?"<>|'):
        return 'it may not hold / \\ : * ? " < > | or unprintable characters'
    if name[0] in ". -" or name[-1] in ". ":
        return "it may not start with a dot, space or dash, or end with a dot or space"
    if _RESERVED.fullmatch(name):
        return "Windows keeps that name for a device"
    if name.casefold() in STYLES:
        return "a style that comes with Flowlight has that name"
    return ""


def _user_styles() -> dict[str, Path]:
    """Names are looked up here and never joined to a path, so one from a sidecar cannot lead elsewhere."""
    try:
        files = [file for file in styles_folder().iterdir() if file.suffix == SUFFIX]
    except OSError:
        return {}
    named = {unicodedata.normalize("NFC", file.stem): file for file in files}
    return {name: file for name, file in named.items() if not _fault_in(name)}


def _user_path(name: str) -> Path:
    if path := _user_styles().get(unicodedata.normalize("NFC", name)):
        return path
    raise StyleError(f"there is no style named {name!r}; choose from {', '.join(style_names())}")


@lru_cache(maxsize=64)
def _check_once(path: Path, _modified: int, _changed: int, _size: int) -> None:
    read_style(path)


def _layout_of(header: dict[str, Any]) -> dict[str, tuple[str, tuple[int, ...]]]:
    return {key: (part["dtype"], tuple(part["shape"])) for key, part in header.items() if key != _NOTES}


@cache
def _layout() -> dict[str, tuple[str, tuple[int, ...]]]:
    with style_path(STYLES[0]).open("rb") as opened:
        return _layout_of(_header_of(opened))


def _check_weights(weights: Weights, what: str) -> None:
    wanted = {key: (np.dtype(np.float32), shape) for key, (_, shape) in _layout().items()}
    if {key: (value.dtype, value.shape) for key, value in weights.items()} != wanted:
        raise StyleError(f"{what} does not hold a Flowlight style's weights")
    if not all((np.abs(value) <= _LARGEST_WEIGHT).all() for value in weights.values()):
        raise StyleError(f"{what} is damaged: some of its weights are out of range")
