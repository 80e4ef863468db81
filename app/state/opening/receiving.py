"""For workers: looking for photos that have arrived in the open folders."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from app.state.shoot import reading
from engine.core.errors import PhotoError

if TYPE_CHECKING:
    from engine.files.scan import Source
    from engine.library.edits.opening import Details
    from engine.tools.watching.arrivals import Arrivals
    from engine.tools.watching.polling import Sighting


@dataclass(frozen=True)
class Newcomer:
    source: Source
    details: Details
    whole: bool
    is_export: bool


@dataclass(frozen=True)
class Delivery:
    newcomers: list[Newcomer]
    folders: list[Path]
    away: list[Path]  # those that cannot be read
    pause: float  # seconds until the next look


class Receiver:
    """Made on the interface thread, and then used by one worker at a time."""

    def __init__(self, paths: Sequence[Path], listed: Sequence[Source]) -> None:
        self._paths, self._sources = list(paths), listed
        self._listed: set[Path] = set()
        self._arrivals: Arrivals | None = None

    def collect(self, doubted: Sequence[Path]) -> Delivery:
        """`doubted` photos come again once they are whole: they may have been listed in mid-copy."""
        from engine.files.mark import mark_of
        from engine.files.metadata.tags import read_tags

        arrivals = self._arrivals = self._arrivals or self._begin()
        poll, newcomers = arrivals.poll(), []
        self._listed.clear()  # from here on, a listed file that is reported has changed
        for path in doubted:
            arrivals.again(path)
        for arrival in poll.arrivals:
            source = arrival.source
            with suppress(OSError, PhotoError):
                is_export = bool(mark_of(read_tags(source.path)))
                newcomers.append(Newcomer(source, reading.read_details(source), arrival.whole, is_export))
                continue
            for path in arrival.stamps:  # its drive may have gone just now
                arrivals.again(path, after=5)
        folders = list(arrivals.roots)
        return Delivery(newcomers, folders, [path for path in folders if path in poll.unreadable], poll.pause)

    def _begin(self) -> Arrivals:
        from engine.tools.watching.arrivals import Arrivals

        self._listed = {path for source in self._sources for path in source.files}
        folders = [path for path in self._paths if path not in self._listed and not os.path.isfile(path)]  # noqa: PTH113
        # As in `listing.scan`, subfolders count only where the folder itself held no photos.
        recursive = all(source.subfolder.parts for source in self._sources)
        return Arrivals(folders, recursive, waits_for_twins=False, is_known=self._is_listed)

    def _is_listed(self, seen: Sighting) -> bool:
        return seen.path in self._listed
