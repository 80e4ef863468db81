"""Export many photos."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pyvips

from engine.edit import Edit
from engine.export.options import ExportOptions
from engine.files.errors import PhotoError
from engine.files.read import read_photo
from engine.files.scan import Source


@dataclass(frozen=True)
class Outcome:
    source: Source
    status: Literal["exported", "skipped", "failed", "cancelled"]
    output: Path | None = None
    message: str = ""  # why it failed, or what was substituted


def export_photos(
    photos: Sequence[Source],
    folder: Path,
    options: ExportOptions,
    edit_for: Callable[[Path], Edit],
    developer: Any,
    progress: Callable[[Outcome], None] | None = None,
    cancel: threading.Event | None = None,
) -> list[Outcome]:
    """One outcome for each photo, in their order. `progress` is called on the caller's thread."""
    outcomes = []
    for source in photos:
        output = folder / f"{source.path.stem}.jpg"
        try:
            pixels = developer.develop(read_photo(source.path), edit_for(source.path))
            folder.mkdir(parents=True, exist_ok=True)
            with output.open("xb") as file:
                file.write(pyvips.Image.new_from_array(pixels).jpegsave_buffer(Q=options.quality))
            outcomes.append(Outcome(source, "exported", output))
        except (PhotoError, OSError) as error:
            outcomes.append(Outcome(source, "failed", message=str(error)))
        if progress:
            progress(outcomes[-1])
    return outcomes
