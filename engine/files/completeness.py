"""Telling a file that was cut off, where its decoder would carry on without a word.

A download that stopped can also leave a file of full length that ends in zeros.
"""

from pathlib import Path

import numpy as np

from engine.files.containers.boxes import ItemIndex, boxes
from engine.files.containers.reader import Reader
from engine.files.containers.segments import END_OF_IMAGE, chunks, start_of_scan
from engine.files.kinds import Kind
from engine.files.metadata.tags import Tags, number
from engine.files.zeros import breaks_off, start_of_zeros

_SWAPPED_START_OF_IMAGE = b"\xd8\xff"
_JPEG_IN_TIFF, _LZW_AND_ZIP = (6, 7, 34892), (5, 8, 32946)
_EMPTY_GREENS = (76, 77, 83, 84, 88, 89, 94, 95, 135, 136)  # YCbCr zeros, through each of video's matrices
_TAIL = 1 << 16
_ALIGNMENT = 128  # zeros that an encoder may add to round off its data


def is_whole(path: Path, kind: Kind, tags: Tags) -> bool:
    with path.open("rb") as opened:
        file = Reader(opened)
        if kind == "jpeg":
            return _jpeg_has_end(file)
        zeros = start_of_zeros(file)
        if file.container() == "boxes":
            return _boxes_are_whole(file, zeros)
        if kind == "webp":
            return _webp_has_end(file, zeros)
        keys = [key for key in tags.exif if key.endswith((".StripOffsets", ".TileOffsets"))]
        return kind not in ("tiff", "raw") or all(_pieces_are_whole(file, zeros, tags, key) for key in keys)


def _jpeg_has_end(file: Reader) -> bool:
    start = start_of_scan(file)
    places = (max(start, file.size - _TAIL), start) if start else ()
    return any(END_OF_IMAGE in file.read(at, file.size) for at in places)


def _boxes_are_whole(file: Reader, zeros: int) -> bool:
    """Of HEIC, AVIF and CR3. Samsung adds a trailer that is not a box. HEVC never codes a run of zeros."""
    fits = all(0 <= length <= file.size - start for name, (start, length) in boxes(file) if name == b"mdat")
    return fits and all(sum(span) - zeros <= _ALIGNMENT for span in ItemIndex(file).spans((b"hvc1",)))


def _webp_has_end(file: Reader, zeros: int) -> bool:
    """Lossy data can end in one zero byte for every 10,000 flat pixels. Lossless data has no such bound."""
    for name, start, length in chunks(file):
        if name == b"VP8 ":
            width, height = (side % (1 << 14) for side in file.unpack(start + 6, "<HH"))
            return start + length + length % 2 - zeros <= _ALIGNMENT + width * height // 2000
    return True


def _pieces_are_whole(file: Reader, zeros: int, tags: Tags, offsets_key: str) -> bool:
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
    if end > file.size:
        return False
    if compression == 1:
        samples = 1 if stated("PlanarConfiguration") == 2 else stated("SamplesPerPixel") or 1
        row = -(-(stated("TileWidth") or width) * samples * bits // 8)
        return not (0 < row <= end - zeros and _rows_break_off(file, pieces, row, zeros))
    if count < 64 or any(file.read(end - 64, 64)):
        return True
    if compression in _JPEG_IN_TIFF:
        return END_OF_IMAGE in _in_order(file.read(start, count))
    return compression not in _LZW_AND_ZIP


def _rows_break_off(file: Reader, pieces: list[tuple[int, int]], row: int, zeros: int) -> bool:
    """Of uncompressed rows of so many bytes."""
    start, count = max((piece for piece in pieces if piece[0] < zeros), default=(0, 0))
    above = start + ((zeros - 1 - start) // row - 1) * row
    if zeros > start + count or above < min(pieces)[0]:
        return False
    return breaks_off(*np.frombuffer(file.read(above, 2 * row), np.uint8).reshape(2, row))


def _in_order(jpeg: bytes) -> bytes:
    """Kodak swaps each pair of bytes."""
    is_swapped = jpeg.startswith(_SWAPPED_START_OF_IMAGE)
    return np.frombuffer(jpeg, np.uint16, len(jpeg) // 2).byteswap().tobytes() if is_swapped else jpeg


def has_empty_tile(samples: np.ndarray) -> bool:
    """libheif leaves a tile that it cannot decode in one flat green."""
    grid = samples[::48, ::48, :3] >> 8 * (samples.itemsize - 1)
    if grid.shape[2] < 3:
        return False
    green = np.isin(grid[..., 1], _EMPTY_GREENS) & (grid[..., 0] == 0) & (grid[..., 2] == 0)
    return bool((green[1:, 1:] & green[:-1, 1:] & green[1:, :-1] & green[:-1, :-1]).any())
