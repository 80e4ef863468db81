"""Which part of a frame is rendered, and at what scale."""

from typing import NamedTuple

Size = tuple[int, int]  # width, height
Region = tuple[int, int, int, int]  # x, y, width, height

SMALL_EDGE = 384  # of overviews and measurements, which share one cached copy of the photo


class View(NamedTuple):
    size: Size  # of the whole frame, once scaled
    region: Region  # within that

    @classmethod
    def of(cls, size: Size, region: Region | None = None) -> "View":
        x, y, width, height = region = region or (0, 0, *size)
        if min(x, y) < 0 or min(width, height) < 1 or x + width > size[0] or y + height > size[1]:
            raise ValueError(f"the region {region} does not lie within {size}")
        return cls(size, region)


def fit_within(size: Size, long_edge: int | None) -> Size:
    """Shrinks to the long edge, and never enlarges."""
    scale = min((long_edge or max(size)) / max(size), 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
