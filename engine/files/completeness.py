"""Telling a file that was cut off, where its decoder would carry on without a word."""

import mmap
from pathlib import Path
from typing import Any

from engine.files.tags import Tags, number

_START_OF_SCAN, _END_OF_IMAGE = 0xDA, b"\xff\xd9"


def jpeg_has_end(path: Path) -> bool:
    """A download that stopped can leave a file of full length, whose zeros decode without complaint."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        at = 2
        # Segment by segment, to step over the thumbnail, which has an end of its own.
        while 0 <= (at := data.find(b"\xff", at)) < len(data) - 4:
            if data[at + 1] == _START_OF_SCAN:
                return data.rfind(_END_OF_IMAGE, at) >= 0
            at += 1 if data[at + 1] in (0, 0xFF) else 2 + int.from_bytes(data[at + 2 : at + 4])
        return False


def strips_end(tags: Tags) -> int:
    """Where the last strip or tile of a TIFF-based RAW ends."""
    ends = [0]
    for key, offsets in tags.exif.items():
        directory, _, name = key.rpartition(".")
        if name in ("StripOffsets", "TileOffsets"):
            counts = tags.exif.get(key.replace("Offsets", "ByteCounts"), "").split()
            pieces = [
                (int(start), int(count))
                for start, count in zip(offsets.split(), counts, strict=False)
                if start.isdecimal() and count.isdecimal()
            ]
            if not _states_unpacked_size(tags, directory, sum(count for _, count in pieces)):
                ends += map(sum, pieces)
    return max(ends)


def _states_unpacked_size(tags: Tags, directory: str, count: int) -> bool:
    """Such a count for compressed data says nothing of where it ends."""
    width, height, bits, compression = (
        number(tags.exif.get(f"{directory}.{name}", "")) or 1
        for name in ("ImageWidth", "ImageLength", "BitsPerSample", "Compression")
    )
    return compression != 1 and count in (width * height * bits / 8, width * height * 2)


def mosaic_ends_blank(raw: Any) -> bool:
    """A sensor with a black level never reads zero all along its last rows."""
    mosaic = raw.raw_image_visible
    biased = mosaic.ndim == 2 and min(raw.black_level_per_channel) >= 16
    return biased and not mosaic[-max(32, len(mosaic) // 50) :].any()
