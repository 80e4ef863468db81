"""Telling a file that was cut off, where its decoder would carry on without a word.

A download that stopped can also leave a file of full length that ends in zeros.
"""

import mmap
from pathlib import Path
from typing import Any

import numpy as np

from engine.files.kinds import Kind
from engine.files.tags import Tags, number

_START_OF_SCAN, _END_OF_IMAGE = 0xDA, b"\xff\xd9"
_JPEG_IN_TIFF, _LZW_AND_ZIP = (7, 34892), (5, 8, 32946)
_EMPTY_GREENS = (76, 77, 83, 84, 88, 89, 94, 95, 135, 136)  # YCbCr zeros, through each of video's matrices


def is_whole(path: Path, kind: Kind, tags: Tags) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if kind == "jpeg":
            return _jpeg_has_end(data)
        if data[4:8] == b"ftyp":
            return _picture_box_fits(data)
        offsets = (key for key in tags.exif if key.endswith((".StripOffsets", ".TileOffsets")))
        return kind not in ("tiff", "raw") or all(_last_piece_is_whole(data, tags, key) for key in offsets)


def jpeg_picture(data: bytes) -> bytes:
    """The coded picture, without the metadata before it or a phone's video after it. Empty if cut off."""
    start = _start_of_scan(data)
    return data[start : max(0, data.find(_END_OF_IMAGE, start))] if start else b""


def _jpeg_has_end(data: mmap.mmap) -> bool:
    start = _start_of_scan(data)
    return start is not None and data.rfind(_END_OF_IMAGE, start) >= 0


def _start_of_scan(data: bytes | mmap.mmap) -> int | None:
    at = 2
    # Segment by segment, to step over the thumbnail, which has an end of its own.
    while 0 <= (at := data.find(b"\xff", at)) < len(data) - 4:
        if data[at + 1] == _START_OF_SCAN:
            return at
        at += 1 if data[at + 1] in (0, 0xFF) else 2 + int.from_bytes(data[at + 2 : at + 4])
    return None


def _picture_box_fits(data: mmap.mmap) -> bool:
    """Of HEIC, AVIF and CR3. A size of 0 means "to the end", and Samsung adds a trailer that is not a box."""
    at = 0
    while at + 16 <= len(data):
        size = int.from_bytes(data[at : at + 4])
        size = int.from_bytes(data[at + 8 : at + 16]) if size == 1 else size
        if size < 8 or at + size > len(data):
            return size == 0 or data[at + 4 : at + 8] != b"mdat"
        at += size
    return True


def _last_piece_is_whole(data: mmap.mmap, tags: Tags, offsets_key: str) -> bool:
    """Of one picture in a TIFF, or in a RAW that is built on TIFF."""
    starts, counts = (
        [int(text) for text in tags.exif.get(key, "").split() if text.isdecimal()]
        for key in (offsets_key, offsets_key.replace("Offsets", "ByteCounts"))
    )
    width, height, bits, compression = (
        number(tags.exif.get(f"{offsets_key.rpartition('.')[0]}.{name}", "")) or 1
        for name in ("ImageWidth", "ImageLength", "BitsPerSample", "Compression")
    )
    if compression != 1 and sum(counts) in (width * height * bits / 8, width * height * 2):
        return True  # the count is of the unpacked data, and says nothing of where the packed data ends
    start, count = max(zip(starts, counts, strict=False), default=(0, 0))
    end = start + count
    if end > len(data):
        return False
    if count < 64 or any(data[end - 64 : end]):
        return True
    if compression in _JPEG_IN_TIFF:
        return data.rfind(_END_OF_IMAGE, start, end) >= 0
    return compression not in _LZW_AND_ZIP


def mosaic_ends_blank(raw: Any) -> bool:
    """A sensor with a black level never reads zero all along its last rows."""
    mosaic = raw.raw_image_visible
    biased = mosaic.ndim == 2 and min(raw.black_level_per_channel) >= 16
    return biased and not mosaic[-max(32, len(mosaic) // 50) :].any()


def has_empty_tile(samples: np.ndarray) -> bool:
    """libheif leaves a tile that it cannot decode in one flat green."""
    grid = samples[::48, ::48, :3] >> 8 * (samples.itemsize - 1)
    if grid.shape[2] < 3:
        return False
    green = np.isin(grid[..., 1], _EMPTY_GREENS) & (grid[..., 0] == 0) & (grid[..., 2] == 0)
    return bool((green[1:, 1:] & green[:-1, 1:] & green[1:, :-1] & green[:-1, :-1]).any())
