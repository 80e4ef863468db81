"""Which frames a bracket may have. Checked before anything heavy is imported."""

from dataclasses import dataclass

FURTHEST_STOP = 4.0
FEWEST_FRAMES, MOST_FRAMES = 2, 15
WRITTEN = ("frames", "fusion", "both")


def can_fuse(count: int) -> bool:
    return FEWEST_FRAMES <= count <= MOST_FRAMES


def check_frame_count(count: int) -> None:
    if not can_fuse(count):
        raise ValueError(f"a fusion takes {FEWEST_FRAMES} to {MOST_FRAMES} frames, not {count}")


@dataclass(frozen=True)
class BracketOptions:
    """Raises `ValueError` for a bad value or combination."""

    stops: tuple[float, ...]
    write: str = "frames"  # one of WRITTEN

    def __post_init__(self) -> None:
        for stop in self.stops:
            if not abs(stop) <= FURTHEST_STOP:
                raise ValueError(f"stops must be within {FURTHEST_STOP:g} of 0, not {stop:g}")
        if len({round(stop, 1) for stop in self.stops}) < len(self.stops):
            raise ValueError("two of the stops are the same to a tenth, and would get the same name")
        if self.fused:
            check_frame_count(len(self.stops))

    @property
    def written_stops(self) -> tuple[float, ...]:
        return () if self.write == "fusion" else self.stops

    @property
    def fused(self) -> bool:
        return self.write != "frames"

    @property
    def noun(self) -> str:
        return {"frames": "frame", "fusion": "fusion", "both": "file"}[self.write]
