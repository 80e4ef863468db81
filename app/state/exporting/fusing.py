"""For workers: fusing real brackets into files beside their frames."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from app.state.exporting.export_choices import writable_folder
from engine.adjust.edit import NEUTRAL
from engine.export.options import ExportOptions

if TYPE_CHECKING:
    from engine.develop.developer import Developer
    from engine.export.batch import Outcome
    from engine.files.scan import Source

# It stands in for its frames, so it keeps their location. An export from it still drops that by default.
OPTIONS = ExportOptions(format="tiff", bits=16, keep_location=True)
NO_LOOK = replace(NEUTRAL, denoise=None)  # noise must go before fusing, or it is taken for detail


def fuse_beside(
    sets: Sequence[Sequence[Source]],
    developer: Developer,
    progress: Callable[[Outcome], object],
    cancel: threading.Event,
) -> list[Outcome]:
    from engine.export.batch import export_photos
    from engine.export.bracket_jobs import fusion_job
    from engine.fusion.sets import without_fusions

    jobs = defaultdict(list)
    for frames in sets:
        sources = [replace(source, subfolder=Path()) for source in without_fusions(frames)]
        jobs[sources[0].path.parent].append(fusion_job(sources, keep_gamut=True))
    outcomes = []
    for home, its_jobs in jobs.items():
        elsewhere = writable_folder(home / "Fusions")  # for a locked card
        folder = home if elsewhere.parent == home else elsewhere
        outcomes += export_photos(its_jobs, folder, OPTIONS, lambda _: NO_LOOK, developer, progress, cancel)
    return outcomes
