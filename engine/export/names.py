"""Choosing every output's name before anything is written."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count
from pathlib import Path

from engine.export.job import Output, outputs_of
from engine.export.listing import Listing, clash_key, listing_of
from engine.export.options import FORMATS, ExportOptions
from engine.export.template import fill_template
from engine.files.mark import is_known_by_picture, joint_id, mark_of, source_id, whole_file_id
from engine.files.metadata.facts import read_facts
from engine.files.metadata.tags import read_tags
from engine.files.read import reading
from engine.files.scan import Source
from engine.fusion.stops import BracketOptions


def preview_names(
    photos: Sequence[Source], options: ExportOptions, bracket: BracketOptions | None = None
) -> list[str]:
    """The names, relative to the output folder, that the photos get where that folder is empty."""
    outputs = [output for source in photos for output in outputs_of(source, bracket)]
    return [name.as_posix() for name in _distinct(_wanted(outputs, options), {})]


def stem_template(options: ExportOptions) -> str:
    """`{name}.jpg` is `{name}`."""
    suffix = re.escape(FORMATS[options.format].suffix)
    return re.sub(rf"(?<=[^/.]){suffix}$", "", options.name, flags=re.IGNORECASE)


class NamePlan:
    """For each output, by its place in the batch: a free name, or that of its own earlier export."""

    def __init__(self, outputs: Sequence[Output], folder: Path, options: ExportOptions) -> None:
        self._outputs, self._reuses = outputs, options.if_exists != "rename"
        self._inputs = {
            os.path.realpath(path) for output in outputs for source in output.sources for path in source.files
        }
        self._id_of = cache(source_id)
        self._wanted = [folder / name for name in _wanted(outputs, options)]
        self.listings = {parent: listing_of(parent) for parent in {path.parent for path in self._wanted}}
        for listing in self.listings.values():
            listing.refresh()
        self.earlier = self._earlier_exports() if self._reuses else {}
        others = [path for index, path in enumerate(self._wanted) if index not in self.earlier]
        fresh = iter(_distinct(others, self.listings))
        self.paths = [self.earlier.get(index) or next(fresh) for index in range(len(outputs))]
        self._planned = set(map(clash_key, self.paths))

    def choices(self, index: int) -> Iterator[Path]:
        """The planned name, then others in case something has taken it since."""
        yield self.paths[index]
        yield from (path for path in _numbered(self._wanted[index]) if clash_key(path) not in self._planned)

    def source_id(self, index: int) -> str:
        with reading():
            return joint_id([self._id_of(source.path) for source in self._outputs[index].sources])

    def may_reuse(self, index: int, path: Path) -> bool:
        """Whether `skip` or `overwrite` applies to the file that is now at `path`."""
        return self._reuses and self._exported_from(path) in self._source_ids(index)

    def _earlier_exports(self) -> dict[int, Path]:
        exported_from = cache(self._exported_from)
        earlier: dict[int, Path] = {}
        claimed: set[Path] = set()
        for index, wanted in enumerate(self._wanted):
            listing = self.listings[wanted.parent]
            names = set(listing.spellings(wanted.name))
            numbered = listing.numbered_exports(wanted.name, _marked_source)
            own = self._source_ids(index) if names or numbered else set()
            names.update(*(numbered.get(source, ()) for source in own))
            paths = (wanted.parent / name for name in sorted(names, key=lambda name: (len(name), name)))
            if export := next((at for at in paths if at not in claimed and exported_from(at) in own), None):
                earlier[index] = export
                claimed.add(export)
        return earlier

    def _exported_from(self, path: Path) -> str | None:
        """An export that is an input of this batch counts as an original."""
        if os.path.islink(path) or os.path.realpath(path) in self._inputs:  # noqa: PTH114 (never raises)
            return None
        return _marked_source(path)

    def _source_ids(self, index: int) -> set[str]:
        """It may have been made from either half of its pairs, and by this release or by 0.3."""
        found = set()
        for half in (0, -1):
            paths = [source.files[half] for source in self._outputs[index].sources]
            with suppress(OSError):
                if all(path.is_file() for path in paths):
                    found.add(joint_id(list(map(self._id_of, paths))))
                    found.add(joint_id(list(map(self._older_id_of, paths))))
        return found

    def _older_id_of(self, path: Path) -> str:
        return whole_file_id(path) if is_known_by_picture(path) else self._id_of(path)


def _wanted(outputs: Sequence[Output], options: ExportOptions) -> list[Path]:
    names, suffix = [], FORMATS[options.format].suffix
    template = stem_template(options)
    sequences: dict[Source, int] = {}  # a bracket's frames share one number
    for output in outputs:
        source = output.source
        sequence = source.sequence or sequences.setdefault(source, len(sequences) + 1)
        stem = fill_template(template, source.path.stem, sequence, cache(partial(read_facts, source.path)))
        names.append(Path(output.file_name or source.subfolder / f"{stem}{output.ending}{suffix}"))
    return names


def _marked_source(path: Path) -> str | None:
    mark = mark_of(read_tags(path))
    return mark.source if mark else None


def _numbered(path: Path, listing: Listing | None = None) -> Iterator[Path]:
    stem, suffix = path.stem, path.suffix
    names = (f"{stem} ({number}){suffix}" for number in count(2))
    return (path.with_name(name) for name in names if not (listing and listing.spellings(name)))


def _distinct(wanted: list[Path], listings: Mapping[Path, Listing]) -> list[Path]:
    """Plain names are given out first, so that a numbered one never takes another photo's own."""
    taken: set[str] = set()

    def take(path: Path) -> Path | None:
        listing = listings.get(path.parent)
        if clash_key(path) in taken or (listing and listing.is_taken(path.name)):
            return None
        taken.add(clash_key(path))
        return path

    plain = [take(path) for path in wanted]
    # Each goes on from where it stopped.
    numbered = cache(lambda path: _numbered(path, listings.get(path.parent)))
    return [given or next(filter(take, numbered(path))) for given, path in zip(plain, wanted, strict=True)]
