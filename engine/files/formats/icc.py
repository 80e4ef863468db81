"""Reading an ICC profile as an `Encoding`, and writing one for a `Space`."""

import struct
from functools import cache

import numpy as np

from engine.core.errors import PhotoError
from engine.core.photo import Encoding
from engine.core.spaces import D50, STORED, XYZ_TO_SRGB, Space, adaptation, display_encoding, to_xyz
from engine.files.formats.cicp import HLG, PQ, cicp_encoding

DAMAGED_PROFILE = "its colour profile is damaged"
_PARAMETER_COUNTS = (1, 3, 4, 5, 7)


class NeedsConversionError(Exception):
    """One curve and one matrix cannot describe the profile."""


def colour_model(profile: bytes) -> bytes:
    """`RGB `, `GRAY`, `CMYK` or `Lab `."""
    return profile[16:20]


def profile_encoding(profile: bytes) -> Encoding | None:
    try:
        with np.errstate(all="ignore"):
            return _encoding(profile)
    except (struct.error, ValueError, LookupError) as error:
        raise PhotoError(DAMAGED_PROFILE) from error


def _encoding(profile: bytes) -> Encoding | None:
    (count,) = struct.unpack_from(">I", profile, 128)
    table = struct.iter_unpack(">4sII", profile[132 : 132 + 12 * min(count, 100)])
    tags = {name: profile[start : start + size] for name, start, size in table}
    if b"cicp" in tags and tags[b"cicp"][9] in (PQ, HLG):
        return cicp_encoding(*tags[b"cicp"][8:10])
    if b"A2B0" in tags or b"A2B1" in tags or profile[20:24] == b"Lab ":
        raise NeedsConversionError
    if colour_model(profile) == b"GRAY":
        return display_encoding(_curve(tags[b"kTRC"]), np.eye(3))
    curves = np.array([_curve(tags[channel + b"TRC"]) for channel in (b"r", b"g", b"b")])
    if np.ptp(np.sqrt(curves), axis=0).max() > 0.001:
        raise NeedsConversionError
    colorants = np.array([_fixed(tags[channel + b"XYZ"], 8, 3) for channel in (b"r", b"g", b"b")]).T
    matrix = XYZ_TO_SRGB @ colorants
    white = matrix.sum(axis=1, keepdims=True)
    if white.min() < 0.3 or np.abs(matrix).max() > 10:
        raise ValueError("no display has these primaries")
    return display_encoding(curves[1], matrix / white)  # rounding in the profile must not tint grey


def _fixed(tag: bytes, offset: int, count: int) -> np.ndarray:
    return np.frombuffer(tag, ">i4", count, offset) / 65536


def _curve(tag: bytes) -> np.ndarray:
    if tag.startswith(b"curv"):
        points = np.frombuffer(tag, ">u2", int.from_bytes(tag[8:12]), 12)
        if len(points) > 1:
            return np.interp(STORED, np.linspace(0, 1, len(points)), points / 65535)
        return STORED ** (points[0] / 256 if len(points) else 1)
    if not tag.startswith(b"para"):
        raise ValueError("not a curve")
    form = int.from_bytes(tag[8:10])
    given = _fixed(tag, 12, _PARAMETER_COUNTS[form])
    gamma, a, b, c, d, e, f = np.concatenate([given, [1, 1, 0, 0, 0, 0, 0][len(given) :]])
    power = np.maximum(a * STORED + b, 0) ** gamma
    curve = power + c if form < 3 else np.where(d <= STORED, power + e, c * STORED + f)
    return np.nan_to_num(curve).clip(0, 1)


@cache
def profile_of(space: Space) -> bytes:
    """A version 4 display profile."""

    def numbers(kind: bytes, values: np.ndarray | list[float]) -> bytes:
        return kind + np.round(np.ravel(values) * 65536).astype(">i4").tobytes()

    def text(words: str) -> bytes:
        wide = words.encode("utf-16-be")
        return struct.pack(">4s4xII4sII", b"mluc", 1, 12, b"enUS", len(wide), 28) + wide

    xyz, para = b"XYZ \0\0\0\0", b"para\0\0\0\0"
    if space.gamma is None:
        curve = numbers(para + b"\0\3\0\0", [2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045])
    else:
        curve = numbers(para + b"\0\0\0\0", [space.gamma])
    tags = {
        b"desc": text(space.name),
        b"cprt": text("No copyright"),
        b"wtpt": numbers(xyz, D50),
        b"chad": numbers(b"sf32\0\0\0\0", adaptation(space.primaries)),
    }
    for channel, colorant in zip((b"r", b"g", b"b"), to_xyz(space.primaries).T, strict=True):
        tags |= {channel + b"XYZ": numbers(xyz, colorant), channel + b"TRC": curve}
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, tag in tags.items():
        table += struct.pack(">4sII", name, start + len(body), len(tag))
        body += tag + bytes(-len(tag) % 4)
    header = struct.pack(
        ">I4xI12s6H4s28x", start + len(body), 0x04300000, b"mntrRGB XYZ ", 2026, 1, 1, 0, 0, 0, b"acsp"
    )
    return numbers(header, D50).ljust(128, b"\0") + table + body
