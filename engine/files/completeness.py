"""Telling a file that was cut off or is still being written, where its decoder would carry on without a word.

A copy that stopped can also leave a file of full length that ends in zeros, which a black picture does too.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import rawpy

from engine.core.errors import PhotoError
from engine.files.containers import END_OF_IMAGE, ItemIndex, Reader, boxes, chunks, start_of_scan
from engine.files.kinds import Kind
from engine.files.metadata.tags import Tags, number

_SWAPPED_START_OF_IMAGE = b"\xd8\xff"
_JPEG_IN_TIFF, _LZW_AND_ZIP = (6, 7, 34892), (5, 8, 32946)
_EMPTY_GREENS = (76, 77, 83, 84, 88, 89, 94, 95, 135, 136)  # YCbCr zeros, through each of video's matrices
_TAIL = 1 << 16
_ALIGNMENT = 128  # zeros that an encoder may add to round off its data
LONGEST_PADDING = 1 << 15  # that cameras usually put after their data
_BLOCK = 1 << 16
_BANDS, _FEWEST_LOST, _DIMMEST_LOST = 16, 12, 8


class ChangeDetector:
    """Notices that another program has written to the file since this was made."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp = self._look()

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """What was read inside could be half of one picture and half of the next."""
        yield
        with suppress(OSError):  # one that was moved away has still been read whole
            if self._look() != self._stamp:
                raise PhotoError("the file changed while it was being read")

    def _look(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns


def is_whole(path: Path, kind: Kind, tags: Tags) -> bool:
    with path.open("rb") as opened:
        file = Reader(opened)
        if kind == "jpeg":
            return _jpeg_has_end(file)
        zeros = _start_of_zeros(file)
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
    return _breaks_off(*np.frombuffer(file.read(above, 2 * row), np.uint8).reshape(2, row))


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


def _start_of_zeros(file: Reader) -> int:
    """The file's length without the zeros that it ends in."""
    for start in reversed(range(0, file.size, _BLOCK)):
        if kept := len(file.read(start, _BLOCK).rstrip(b"\0")):
            return start + kept
    return 0


def _breaks_off(above: np.ndarray, last: np.ndarray) -> bool:
    """Whether a picture's last row that is not all zeros stops short, though the row above it goes on.

    A black border starts with a whole row, and a subject on black narrows or fades first.
    """
    cut = len(np.trim_zeros(last, "b"))
    lost, before = above[cut:], slice(max(0, cut - 64), cut)
    return bool(
        cut
        and np.count_nonzero(lost) >= _FEWEST_LOST
        and lost.mean() >= _DIMMEST_LOST
        and last[before].mean() >= above[before].mean() / 2
        and all(band.any() for band in np.array_split(above, _BANDS))
    )


def sensor_data_is_cut(raw: Any, path: Path) -> bool:
    """Of a RAW that has been unpacked."""
    rows = _sensor_rows(raw)
    is_biased = raw.raw_image_visible.ndim == 2 and min(raw.black_level_per_channel) >= 16
    if is_biased and not rows[-max(32, len(rows) // 50) :].any():  # such a sensor never reads zero
        return True
    with path.open("rb") as opened:
        start = _start_of_zeros(file := Reader(opened))
        zeros = file.size - start
        if zeros < _FEWEST_LOST:
            return False
        last = next((row for row in range(len(rows) - 1, 1, -1) if rows[row].any()), 0)
        if last and _breaks_off(rows[last - 2], rows[last]):  # two rows up, a mosaic has the same colours
            return True
        if zeros <= LONGEST_PADDING:
            return False
        return _zeros_became_pixels(rows, file.read(0, start + 64).ljust(file.size, b"\1"))


def _zeros_became_pixels(rows: np.ndarray, refilled: bytes) -> bool:
    """Compressed data makes junk of zeros. With other bytes in their place, the junk is what changes."""
    with rawpy.RawPy() as other:
        try:
            other.open_buffer(io.BytesIO(refilled))
            other.unpack()
        except rawpy.LibRawError:
            return bool(rows[-1].any())
        changed = _sensor_rows(other)
        return changed.shape == rows.shape and bool(rows.any(where=changed != rows))


def _sensor_rows(raw: Any) -> np.ndarray:
    return raw.raw_image_visible.reshape(len(raw.raw_image_visible), -1)
