"""One piece of a batch's work: photos that are read once, and the files that are made from them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from engine.adjust.edit import Edit
from engine.core.photo import Photo
from engine.develop.developer import Developer
from engine.develop.development import Development
from engine.export.budget import MemoryBudget
from engine.export.encode import output_space
from engine.export.options import ExportOptions
from engine.files.read import from_either_half, open_photo
from engine.files.scan import Source
from engine.fusion.stops import BracketOptions

Result = TypeVar("Result")


@dataclass(frozen=True)
class Output:
    """One file that a batch is to write."""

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


def outputs_of(source: Source, bracket: BracketOptions | None) -> list[Output]:
    if bracket is None:
        return [Output(source)]
    frames = [Output(source, stops=stop) for stop in bracket.written_stops]
    return frames + [Output(source, fused=True)] * bracket.fused


@dataclass
class JobContext:
    """What a batch lends to one job."""

    options: ExportOptions
    edit_for: Callable[[Source], Edit]
    developer: Developer
    checkpoint: Callable[[], None]  # raises once the batch is cancelled
    budget: MemoryBudget
    held: ExitStack  # closed when the job ends
    substitutions: list[str] = field(default_factory=list)

    def reserve(self, size: int) -> None:
        """Waits for this many bytes, in place of any that the job has."""
        self.held.close()
        self.held.enter_context(self.budget.hold(size))
        self.checkpoint()

    def from_either(self, source: Source, use: Callable[[Path], Result]) -> Result:
        result, error = from_either_half(source, use)
        if error and source.twin:
            self.substitutions.append(f"made from {source.twin.name}, because {error}")
        return result

    def read(self, source: Source, more_bytes_per_pixel: int = 0) -> Photo:
        def decode(path: Path) -> Photo:
            decoder = open_photo(path)
            output = more_bytes_per_pixel + (12 if self.options.bits == 16 else 0)
            self.reserve(decoder.size[0] * decoder.size[1] * (decoder.bytes_per_pixel + output))
            return decoder.decode(lens_correction=self.options.lens_correction)

        photo = self.from_either(source, decode)
        self.checkpoint()
        return photo

    def develop(self, photo: Photo, edit: Edit) -> np.ndarray:
        return self.finish(self.developer.open(photo), edit)

    def finish(self, development: Development, edit: Edit, t: float | None = None) -> np.ndarray:
        options = self.options
        return development.finish(
            edit,
            long_edge=options.long_edge,
            space=output_space(options.profile),
            bits=options.bits,
            t=t,
            sharpen_for=options.sharpen_for,
        )


class PreparedJob(NamedTuple):
    source: Source  # whose metadata the files get
    edit: Edit
    picture: Callable[[Output], np.ndarray]


class Job(NamedTuple):
    outputs: Sequence[Output]
    prepare: Callable[[JobContext], PreparedJob]


def photo_job(source: Source) -> Job:
    def prepare(context: JobContext) -> PreparedJob:
        edit = context.edit_for(source)
        return PreparedJob(source, edit, lambda _: context.develop(context.read(source), edit))

    return Job([Output(source)], prepare)
