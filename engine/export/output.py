"""One file that a batch is to write."""

from dataclasses import dataclass

from engine.files.scan import Source
from engine.fusion.stops import BracketOptions


@dataclass(frozen=True)
class Output:
    source: Source  # which it is named after
    others: tuple[Source, ...] = ()  # the rest of a real bracket
    stops: float | None = None  # of a synthetic frame
    fused: bool = False
    file_name: str = ""  # in place of what the template gives

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.source, *self.others)

    @property
    def ending(self) -> str:
        """What follows the template's name."""
        return "_fused" if self.fused else "" if self.stops is None else f"_{self.stops:+z.1f}EV"


def outputs_of(source: Source, bracket: BracketOptions | None = None) -> list[Output]:
    if bracket is None:
        return [Output(source)]
    frames = [Output(source, stops=stop) for stop in bracket.written_stops]
    return frames + [Output(source, fused=True)] * bracket.fused
