"""Telling a file that was cut off, where its decoder would carry on without a word.

A download that stopped can also leave a file of full length that ends in zeros.
"""

import os
import struct
from pathlib import Path

import numpy as np

from engine.files.kinds import Kind
from engine.files.metadata.excerpt import Read, boxes, chunks, items, start_of_scan
from engine.files.metadata.tags import Tags, number
from engine.files.zeros import breaks_off, start_of_zeros

_START_OF_IMAGE, _END_OF_IMAGE = b"\xff\xd8", b"\xff\xd9"
_JPEG_IN_TIFF, _LZW_AND_ZIP = (6, 7, 34892), (5, 8, 32946)
_EMPTY_GREENS = (76, 77, 83, 84, 88, 89, 94, 95, 135, 136)  # YCbCr zeros, through each of video's matrices
_TAIL = 1 << 16
_ALIGNMENT = 128  # zeros that an encoder may add to round off its data


def is_whole(path: Path, kind: Kind, tags: Tags) -> bool:
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)

        def read(start: int, count: int) -> bytes:
            at = file.seek(min(start, size))
            return file.read(min(count, size - at))

        if kind == "jpeg":
            return _jpeg_has_end(read, size)
        zeros = start_of_zeros(file)
        if read(4, 4) == b"ftyp":
            return _boxes_are_whole(read, size, zeros)
        if kind == "webp":
            return _webp_has_end(read, zeros)
        keys = [key for key in tags.exif if key.endswith((".StripOffsets", ".TileOffsets"))]
        return kind not in ("tiff", "raw") or all(_pieces_are_whole(read, size, zeros, tags, k) for k in keys)


def jpeg_picture(data: bytes) -> bytes:
    """The coded picture, without the metadata before it or a phone's video after it. Empty if cut off."""
    start = start_of_scan(lambda at, count: data[at : at + count])
    return data[start : max(0, data.find(_END_OF_IMAGE, start))] if start else b""


def _jpeg_has_end(read: Read, size: int) -> bool:
    start = start_of_scan(read)
    return start is not None and any(
        _END_OF_IMAGE in read(at, size) for at in (max(start, size - _TAIL), start)
    )


def _boxes_are_whole(read: Read, size: int, zeros: int) -> bool:
    """Of HEIC, AVIF and CR3. Samsung adds a trailer that is not a box. HEVC never codes a run of zeros."""
    fits = all(start <= end <= size for name, start, end in boxes(read, 0, size) if name == b"mdat")
    return fits and all(
        start + length - zeros <= _ALIGNMENT for start, length in items(read, size, (b"hvc1",))
    )


def _webp_has_end(read: Read, zeros: int) -> bool:
    """Lossy data can end in one zero byte for every 10,000 flat pixels. Lossless data has no such bound."""
    for name, start, length in chunks(read, is_png=False):
        if name == b"VP8 ":
            width, height = (side % (1 << 14) for side in struct.unpack("<HH", read(start + 6, 4)))
            return start + length - zeros <= _ALIGNMENT + width * height // 2000
    return True


def _pieces_are_whole(read: Read, size: int, zeros: int, tags: Tags, offsets_key: str) -> bool:
    """Of one picture in a TIFF, or in a RAW that is built on TIFF. From `zeros` on, the file is zeros."""

    def stated(name: str) -> int:
        return int(number(tags.exif.get(f"{offsets_key.rpartition('.')[0]}.{name}", "")) or 0)

    starts, counts = (
        [int(text) for text in tags.exif.get(key, "").split() if text.isdecimal()]
        for key in (offsets_key, offsets_key.replace("Offsets", "ByteCounts"))
    )
    width, height, bits, compression = (
        stated(name) or 1 for name in ("ImageWidth", "ImageLength", "BitsPerSample", "Compression")
    )
    if compression != 1 and sum(counts) in (width * height * bits / 8, width * height * 2):
        return True  # the count is of the unpacked data, and says nothing of where the packed data ends
    pieces = list(zip(starts, counts, strict=False))
    start, count = max(pieces, default=(0, 0))
    end = start + count
    if end > size:
        return False
    if compression == 1:
        samples = 1 if stated("PlanarConfiguration") == 2 else stated("SamplesPerPixel") or 1
        row = -(-(stated("TileWidth") or width) * samples * bits // 8)
        return not (0 < row <= end - zeros and _rows_break_off(read, pieces, row, zeros))
    if count < 64 or any(read(end - 64, 64)):
        return True
    if compression in _JPEG_IN_TIFF:
        return _END_OF_IMAGE in _in_order(read(start, count))
    return compression not in _LZW_AND_ZIP


def _rows_break_off(read: Read, pieces: list[tuple[int, int]], row: int, zeros: int) -> bool:
    """Of uncompressed rows of so many bytes."""
    start, count = max((piece for piece in pieces if piece[0] < zeros), default=(0, 0))
    above = start + ((zeros - 1 - start) // row - 1) * row
    if zeros > start + count or above < min(pieces)[0]:
        return False
    return breaks_off(*np.frombuffer(read(above, 2 * row), np.uint8).reshape(2, row))


def _in_order(jpeg: bytes) -> bytes:
    """Kodak swaps each pair of bytes."""
    is_swapped = jpeg.startswith(_START_OF_IMAGE[::-1])
    return np.frombuffer(jpeg, np.uint16, len(jpeg) // 2).byteswap().tobytes() if is_swapped else jpeg


def has_empty_tile(samples: np.ndarray) -> bool:
    """libheif leaves a tile that it cannot decode in one flat green."""
    grid = samples[::48, ::48, :3] >> 8 * (samples.itemsize - 1)
    if grid.shape[2] < 3:
        return False
    green = np.isin(grid[..., 1], _EMPTY_GREENS) & (grid[..., 0] == 0) & (grid[..., 2] == 0)
    return bool((green[1:, 1:] & green[:-1, 1:] & green[1:, :-1] & green[:-1, :-1]).any())
