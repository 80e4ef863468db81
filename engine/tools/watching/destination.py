"""The output folder, as a watch needs to know it."""

import os
from pathlib import Path

from engine.export.names import stem_template
from engine.export.options import FORMATS, ExportOptions
from engine.export.template import sequence_pattern
from engine.files.mark import mark_of
from engine.files.metadata.tags import read_tags


class Destination:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._real = Path(os.path.realpath(folder))
        self._mount = next(filter(os.path.ismount, (self._real, *self._real.parents)), None)

    @property
    def is_unmounted(self) -> bool:
        """Writing would succeed, into the empty folder that a share leaves behind on the local disk."""
        return self._mount is not None and not os.path.ismount(self._mount)

    def holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._real)

    def numbered_exports(self, options: ExportOptions, recursive: bool, after: int) -> dict[str, int]:
        """By their sources. Without `{sequence}`, a photo's earlier export is found by its name."""
        if not (pattern := sequence_pattern(stem_template(options))):
            return {}
        suffix, found = FORMATS[options.format].suffix, {}
        for file in self.folder.glob(f"**/*{suffix}" if recursive or "/" in options.name else f"*{suffix}"):
            match = pattern.search(file.as_posix().removesuffix(suffix))
            if match and int(match[1]) > after and (mark := mark_of(read_tags(file))):
                found[mark.source] = int(match[1])
        return found
