"""A style's file: safetensors, which holds only numbers and text, so nothing in it can run.

A file is checked against its own header and the format that it names, never against a shipped style.
"""

import hashlib
import io
import json
import math
import os
from collections.abc import Container
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from engine.core.errors import PhotoError, reason
from engine.models.looks import LOOKS
from engine.models.network import Weights

Shapes = dict[str, tuple[int, ...]]

VERSION, NETWORK = 2, "flowlut"
# What each format holds. Users have such files, so other shapes need a new version beside these.
_TABLES: Shapes = {"bank.broad": (7, 3, 3, 3, 3), "bank.curves": (7, 3, 9), "bank.fine": (7, 3, 9, 9, 9)}
_LAYERS: Shapes = {  # each has a weight of this shape, and a bias for each output
    "flow.velocity.0": (64, 6, 3, 3),
    "flow.velocity.2": (64, 64, 3, 3),
    "flow.velocity.4": (3, 64, 3, 3),
    "generator.blocks.0": (16, 3, 3, 3),
    "generator.blocks.2": (16, 16, 3, 3),
    "generator.blocks.5": (32, 16, 3, 3),
    "generator.blocks.7": (32, 32, 3, 3),
    "generator.blocks.10": (64, 32, 3, 3),
    "generator.blocks.12": (64, 64, 3, 3),
    "generator.head.0": (128, 218),
    "generator.head.2": (128, 128),
    "generator.head.4": (8, 128),
}
_LAYERS_OF_2: Shapes = {
    "generator.context.0": (128, 244),
    "generator.context.2": (128, 128),
    "generator.context.4": (65, 128),
}


def _with_biases(layers: Shapes) -> Shapes:
    weights = {f"{layer}.weight": shape for layer, shape in layers.items()}
    return weights | {f"{layer}.bias": shape[:1] for layer, shape in layers.items()}


_SHAPES = {1: _TABLES | _with_biases(_LAYERS)}
_SHAPES[2] = (
    _SHAPES[1] | _with_biases(_LAYERS_OF_2) | {"meter_look": (1,), "ignored": (6,), "grey_toning": (17, 3)}
)
_METADATA = "__metadata__"
_LONGEST_HEADER = 1 << 24
_LARGEST_WEIGHT = 1e4  # a damaged file can hold finite numbers that overflow in the first layer


class StyleError(PhotoError):
    """A style is missing or malformed, or cannot be added. The message is one line, and names it."""


class _Description(msgspec.Struct):
    """What a file says of itself. `flowlight train flowlut` writes none of it."""

    version: int = msgspec.field(default=1, name="flowlight_style")
    network: str = NETWORK
    sha256: str | None = None  # of all that follows the header


class _Tensor(msgspec.Struct):
    dtype: str
    shape: tuple[int, ...]


def read_style(file: Path) -> Weights:
    """The checked weights in a file. Raises `StyleError`."""
    what = f"the style {file.stem!r}"
    if not os.path.isfile(file):  # noqa: PTH113 (never raises; opening a pipe would wait for ever)
        raise StyleError(f"{what} cannot be read: there is no such file")
    try:
        with file.open("rb") as opened:  # safetensors would map it, and die if it were shortened meanwhile
            return _decode(opened, what)
    except OSError as error:
        raise StyleError(f"{what} cannot be read: {reason(error)}") from error
    except (SafetensorError, msgspec.DecodeError, ValueError, RecursionError) as error:
        raise StyleError(f"{what} is damaged, or is not a style") from error


def encode_style(name: str, weights: Weights) -> bytes:
    """Raises `StyleError` for weights that would not be read back."""
    plain = io.BytesIO(save({key: np.ascontiguousarray(weights[key]) for key in weights}))
    tensors, numbers = _read_header(plain), plain.read()
    # Added here, because safetensors writes metadata in another order each time.
    description = {
        "flowlight_style": str(_version_of(weights)),
        "network": NETWORK,
        "sha256": _checksum(numbers),
    }
    header = json.dumps({_METADATA: description} | tensors)
    header += " " * (-len(header) % 8)
    content = len(header).to_bytes(8, "little") + header.encode() + numbers
    _decode(io.BytesIO(content), f"the style {name!r}")
    return content


def _decode(file: BinaryIO, what: str) -> Weights:
    header = _read_header(file)
    description = msgspec.convert(header.pop(_METADATA, None) or {}, _Description, strict=False)
    if description.version > VERSION:
        raise StyleError(f"{what} needs a newer Flowlight")
    shapes = _SHAPES[_version_of(header)]
    expected = {key: _Tensor("F32", shape) for key, shape in shapes.items()}
    if description.network != NETWORK or msgspec.convert(header, dict[str, _Tensor]) != expected:
        raise StyleError(f"{what} does not hold a Flowlight style's weights")
    start, length = file.tell(), 4 * sum(map(math.prod, shapes.values()))
    file.seek(0)
    content = file.read(start + length + 1)  # a byte too many is refused
    weights = load(content)
    if not all((np.abs(value) <= _LARGEST_WEIGHT).all() for value in weights.values()):
        raise StyleError(f"{what} is damaged: some of its weights are out of range")
    # Without a checksum, a copy that stopped shows in the last weight, which learning never leaves at zero.
    is_whole = description.sha256 == _checksum(content[start:]) if description.sha256 else content[-1] != 0
    if not is_whole:
        raise StyleError(f"{what} is damaged or cut off")
    if weights.get("meter_look", [1])[0] not in LOOKS:
        raise StyleError(f"{what} needs a newer Flowlight")
    return weights


def _version_of(names: Container[str]) -> int:
    return 2 if "meter_look" in names else 1


def _read_header(file: BinaryIO) -> dict[str, Any]:
    length = min(int.from_bytes(file.read(8), "little"), _LONGEST_HEADER)
    return msgspec.json.decode(file.read(length), type=dict[str, Any])


def _checksum(numbers: bytes) -> str:
    return hashlib.sha256(numbers).hexdigest()
