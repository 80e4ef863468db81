"""The gain maps of a phone's or a drone's DNG. LibRaw ignores them, which leaves dark, tinted corners."""

import struct
from collections.abc import Iterator
from functools import partial
from typing import Any

import cv2
import numpy as np

from engine.core.errors import DAMAGED, PhotoError
from engine.core.threads import spans, spread
from engine.files.metadata.tags import Tags

_GAIN_MAP = 9
_STRIP = 64  # rows at a time, which stay in the cache
_HEADER = struct.Struct(">10I4dI")


def correct_shading(raw: Any, tags: Tags, clip: int) -> bool:
    """Applies them to the unpacked mosaic, in place, and says whether there were any."""
    mosaic, maps = raw.raw_image_visible, list(_gain_maps(tags))
    if mosaic.ndim != 2 or not maps:
        return False
    height, width = mosaic.shape
    for data in maps:
        top, left, bottom, right, _, _, down, across, rows, columns, *grid, planes = _HEADER.unpack_from(data)
        row_spacing, column_spacing, row_origin, column_origin = grid
        stored = np.frombuffer(data, ">f4", rows * columns * planes, _HEADER.size)
        gains = stored[::planes].reshape(rows, columns)
        sites = mosaic[top:bottom:down, left:right:across]
        if not sites.size:
            continue
        # From a site's place in `sites` to its place in `gains`; a map of one point has no spacing.
        per_row, per_column = 1 / (row_spacing or 1), 1 / (column_spacing or 1)
        to_map = [
            [across / width * per_column, 0, ((left + 0.5) / width - column_origin) * per_column],
            [0, down / height * per_row, ((top + 0.5) / height - row_origin) * per_row],
        ]
        if not np.isfinite(to_map).all():
            raise PhotoError(DAMAGED)
        colour = raw.raw_color(raw.sizes.top_margin + top, raw.sizes.left_margin + left)
        black = raw.black_level_per_channel[colour % 4]
        finite = np.nan_to_num(gains.astype(np.float32)).clip(-65535, 65535)
        spread(partial(_brighten, sites, finite, np.array(to_map), black, clip), spans(len(sites), _STRIP))
    return True


def _brighten(
    sites: np.ndarray, gains: np.ndarray, to_map: np.ndarray, black: int, clip: int, rows: slice
) -> None:
    strip = sites[rows].astype(np.float32)
    from_strip = to_map @ [[1, 0, 0], [0, 1, rows.start], [0, 0, 1]]
    strip -= black
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    strip *= cv2.warpAffine(gains, from_strip, strip.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
    strip += black + 0.5
    sites[rows] = strip.clip(0, min(black + clip, 65535), out=strip)


def _gain_maps(tags: Tags) -> Iterator[bytes]:
    data, at = tags.blob("OpcodeList2"), 4
    while at + 16 <= len(data):
        opcode, _, _, size = struct.unpack_from(">4I", data, at)
        at += 16 + size
        if opcode == _GAIN_MAP:
            yield data[at - size : at]
