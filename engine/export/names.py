"""Choosing every output's name before anything is written."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count
from pathlib import Path

from engine.export.options import FORMATS, ExportOptions
from engine.export.output import Output, outputs_of
from engine.export.template import fill_template
from engine.files.facts import read_facts
from engine.files.mark import joint_id, mark_of, source_id
from engine.files.scan import Source
from engine.files.tags import read_tags
from engine.fusion.stops import BracketOptions

_NUMBER = re.compile(r" \(\d+\)(?=\.\w+$)")


def preview_names(
    photos: Sequence[Source], options: ExportOptions, bracket: BracketOptions | None = None
) -> list[str]:
    """The names, relative to the output folder, that the photos get where that folder is empty."""
    outputs = [output for source in photos for output in outputs_of(source, bracket)]
    return [name.as_posix() for name in _distinct(_wanted(outputs, options), set())]


def stem_template(options: ExportOptions) -> str:
    """`{name}.jpg` is `{name}`."""
    suffix = re.escape(FORMATS[options.format].suffix)
    return re.sub(rf"(?<=[^/.]){suffix}$", "", options.name, flags=re.IGNORECASE)


def clash_key(name: str | Path) -> str:
    """Equal for names that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFC", str(name)).casefold()


def list_names(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208 (a Path for each of thousands of names is slow)
    except OSError:  # it is not there yet, or writing to it will say what is wrong
        return []


class Plan:
    """For each output, by its place in the batch: a free name, or that of its own earlier export."""

    def __init__(self, outputs: Sequence[Output], folder: Path, options: ExportOptions) -> None:
        self._outputs, self._reuses = outputs, options.if_exists != "rename"
        self._inputs = {
            os.path.realpath(path) for output in outputs for source in output.sources for path in source.files
        }
        self._id_of = cache(source_id)
        self._wanted = [folder / name for name in _wanted(outputs, options)]
        existing = _in_the_way(self._wanted)
        self.earlier = self._earlier_exports(existing) if self._reuses else {}
        others = [path for index, path in enumerate(self._wanted) if index not in self.earlier]
        fresh = iter(_distinct(others, set(map(clash_key, existing))))
        self.paths = [self.earlier.get(index) or next(fresh) for index in range(len(outputs))]
        self._planned = set(map(clash_key, self.paths))

    def choices(self, index: int) -> Iterator[Path]:
        """The planned name, then others in case something has taken it since."""
        yield self.paths[index]
        yield from (path for path in _numbered(self._wanted[index]) if clash_key(path) not in self._planned)

    def source_id(self, index: int) -> str:
        return joint_id([self._id_of(source.path) for source in self._outputs[index].sources])

    def may_reuse(self, index: int, path: Path) -> bool:
        """Whether `skip` or `overwrite` applies to the file that is now at `path`."""
        return self._reuses and self._exported_from(path) in self._source_ids(index)

    def _earlier_exports(self, existing: list[Path]) -> dict[int, Path]:
        families = defaultdict(list)  # `a (2).jpg` is in the family of `a.jpg`
        for path in sorted(existing, key=lambda path: len(path.name)):
            for family in {clash_key(path), _NUMBER.sub("", clash_key(path))}:
                families[family].append(path)
        exported_from = cache(self._exported_from)
        earlier: dict[int, Path] = {}
        claimed: set[Path] = set()
        for index, wanted in enumerate(self._wanted):
            marked = [
                path for path in families[clash_key(wanted)] if path not in claimed and exported_from(path)
            ]
            own = self._source_ids(index) if marked else set()
            if export := next((path for path in marked if exported_from(path) in own), None):
                earlier[index] = export
                claimed.add(export)
        return earlier

    def _exported_from(self, path: Path) -> str | None:
        """An export that is an input of this batch counts as an original."""
        if os.path.islink(path) or os.path.realpath(path) in self._inputs:  # noqa: PTH114 (never raises)
            return None
        mark = mark_of(read_tags(path))
        return mark.source if mark else None

    def _source_ids(self, index: int) -> set[str]:
        """It may have been made from either half of its pairs."""
        found = set()
        for half in (0, -1):
            paths = [source.files[half] for source in self._outputs[index].sources]
            with suppress(OSError):
                if all(path.is_file() for path in paths):
                    found.add(joint_id(list(map(self._id_of, paths))))
        return found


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


def _in_the_way(wanted: list[Path]) -> list[Path]:
    """The files that have one of these names or a numbered form of it, out of what may be thousands."""
    names = {clash_key(path.name) for path in wanted}
    return [
        parent / name
        for parent in {path.parent for path in wanted}
        for name in list_names(parent)
        if (key := clash_key(name)) in names or _NUMBER.sub("", key) in names
    ]


def _numbered(path: Path) -> Iterator[Path]:
    return (path.with_stem(f"{path.stem} ({number})") for number in count(2))


def _distinct(wanted: list[Path], taken: set[str]) -> list[Path]:
    """Plain names are given out first, so that a numbered one never takes another photo's own."""

    def take(path: Path) -> Path | None:
        if clash_key(path) in taken:
            return None
        taken.add(clash_key(path))
        return path

    plain = [take(path) for path in wanted]
    numbered = cache(_numbered)  # each goes on from where it stopped
    return [given or next(filter(take, numbered(path))) for given, path in zip(plain, wanted, strict=True)]
