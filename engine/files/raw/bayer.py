"""What LibRaw knows of an ordinary Bayer sensor, as a `Mosaic`.

rawpy shows only part of what LibRaw goes by. A file that may depend on the rest is left to LibRaw.
"""

from pathlib import Path
from typing import Any

import numpy as np

from engine.core.colour import SRGB_TO_XYZ
from engine.core.spaces import REC2020
from engine.files.metadata.tags import MULTIPLE_EXPOSURE_TAGS, Tags, number
from engine.files.raw.demosaic import Mosaic

# Others, such as medium-format backs, have corrections and matrices that LibRaw applies as it develops.
_MAKERS = (
    *("canon", "fujifilm", "leica", "nikon", "olympus", "om digital"),
    *("panasonic", "pentax", "ricoh", "samsung", "sony"),
)
_ZERO_IS_DEAD = ("leica", "panasonic")
_MOST_DEAD = 100_000
_SMALLEST_SIDE = 16
_GREENS = (1, 3)


def bayer_mosaic(raw: Any, path: Path, tags: Tags, clip: int, balance: list[float] | None) -> Mosaic | None:
    """`clip` is the count above black at which the sensor clips. The result is valid while `raw` is open."""
    is_dng, maker = bool(tags.image_tag("DNGVersion")), tags.image_tag("Make").lower()
    if not (is_dng or maker.startswith(_MAKERS)) or not _is_plain_grid(raw) or _has_large_black_pattern(tags):
        return None
    colours, matrix = _colours(raw), camera_to_srgb(raw, is_dng)
    if colours is None or matrix is None or _is_multiple_exposure(tags):
        return None
    counts, blacks = raw.raw_image_visible, np.array(raw.black_level_per_channel, float)
    gains = np.array(balance or _balance(raw, path), float)
    gains[3] = gains[3] or gains[1]
    if not (gains.min() > 0 and gains.max() < 100 * gains.min()):
        return None
    if not is_dng and maker.startswith(_ZERO_IS_DEAD) and not mend_dead_sites(counts):
        return None
    gains /= gains[:3].min()
    to_rec2020 = np.linalg.solve(REC2020.to_srgb, matrix)
    return Mosaic(counts, colours, blacks, gains / max(clip, 1), gains.max(), to_rec2020)


def mend_dead_sites(counts: np.ndarray) -> bool:
    """Gives each zero the mean of its live neighbours of that colour, in place, unless there are too many."""
    dead = counts.size - np.count_nonzero(counts)
    if not 0 < dead <= _MOST_DEAD:
        return not dead
    rows, columns = np.divmod(np.flatnonzero(counts == 0), counts.shape[1])
    down, across = np.mgrid[-2:3:2, -2:3:2].reshape(2, -1, 1) + np.array([rows, columns])[:, None]
    inside = (down >= 0) & (down < counts.shape[0]) & (across >= 0) & (across < counts.shape[1])
    around = counts[down * inside, across * inside] * inside
    counts[rows, columns] = around.sum(0) // np.maximum(np.count_nonzero(around, axis=0), 1)
    return True


def _is_plain_grid(raw: Any) -> bool:
    sizes = raw.sizes
    is_diagonal = sizes.height == sizes.width - 1  # the shape that LibRaw gives Fujifilm's SuperCCD
    is_whole = raw.raw_image_visible.shape == (sizes.height, sizes.width)
    is_large = min(sizes.height, sizes.width) >= _SMALLEST_SIDE
    return is_whole and is_large and not is_diagonal and sizes.pixel_aspect == 1


def _has_large_black_pattern(tags: Tags) -> bool:
    """rawpy gives a pattern of up to 2x2 as the channels' black levels, and hides a larger one."""
    patterns = tags.in_every_directory("BlackLevelRepeatDim").values()
    return any(set(sides.split()) - {"1", "2"} for sides in patterns)


def _is_multiple_exposure(tags: Tags) -> bool:
    """Its camera merged it, and its counts are white-balanced already."""
    signs = (tags.exif.get(key, "").split()[at : at + 1] for key, at in MULTIPLE_EXPOSURE_TAGS.items())
    return any((number(sign[0]) or 0) % 16 for sign in signs if sign)  # Pentax has more in the high bits


def _colours(raw: Any) -> np.ndarray | None:
    if raw.num_colors != 3 or raw.color_desc != b"RGBG" or np.shape(raw.raw_pattern) != (2, 2):
        return None
    top, left = raw.sizes.top_margin, raw.sizes.left_margin
    # LibRaw's patterns can be eight rows long, of which rawpy looks at four.
    colours = np.array([[raw.raw_color(top + row, left + column) for column in (0, 1)] for row in range(8)])
    cell = colours[:2]
    diagonals = sorted(sorted(np.diag(half).tolist()) for half in (cell, cell[::-1]))
    is_bayer = diagonals[0] == [0, 2] and set(diagonals[1]) <= set(_GREENS)
    return cell if is_bayer and (colours.reshape(4, 2, 2) == cell).all() else None


def camera_to_srgb(raw: Any, is_dng: bool) -> np.ndarray | None:
    """From balanced counts. LibRaw takes a DNG's own matrix, and other cameras' from its table."""
    if is_dng and raw.color_matrix[0, 0] > 0.125:
        matrix = raw.color_matrix[:, :3].astype(float)
        return matrix if np.isfinite(matrix).all() else None
    from_srgb = raw.rgb_xyz_matrix[:3] @ SRGB_TO_XYZ
    greys = from_srgb.sum(1, keepdims=True)
    if is_dng or not greys.min() > 1e-5 or np.linalg.cond(from_srgb) > 1e3:
        return None
    return np.linalg.inv(from_srgb / greys)


def _balance(raw: Any, path: Path) -> list[float]:
    red, _, blue, _ = as_shot = raw.camera_whitebalance
    if not (red > 0 and blue > 0):
        return raw.daylight_whitebalance
    with path.open("rb") as file:
        if not file.read(14).endswith(b"HEAPCCDR"):
            return as_shot
    # A CRW may hold a sample of white instead, which LibRaw tells of only by using it. These files are small.
    raw.dcraw_process(half_size=True, use_camera_wb=True)
    return raw.auto_whitebalance
