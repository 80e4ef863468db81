"""For workers: from what was dropped to the photos in it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.files.kinds import RAW_SUFFIXES, TWIN_SUFFIXES, is_photo_name
from engine.files.scan import Scan, Source, find_photos
from engine.library.presets.importing import preset_files_in

MANY_PAIRS = 20


def list_by_name(paths: Sequence[Path]) -> list[Source]:
    """A first list, if `scan` will be slow: it opens both files of every pair."""
    files: list[Path] = []
    with suppress(OSError):  # `scan` says what is wrong
        for path in paths:
            files += sorted(path.iterdir(), key=str) if path.is_dir() else [path]
    twins = _namesakes(files := [file for file in files if is_photo_name(file.name)])
    if len(twins) < MANY_PAIRS:
        return []
    hidden = set(twins.values())
    return [Source(file, twin=twins.get(file)) for file in files if file not in hidden]


def scan(paths: Sequence[Path]) -> Scan:
    found = find_photos(paths)
    # A card keeps its photos in DCIM/100CANON, while a shoot's subfolders hold other things.
    return found if found.photos else find_photos(paths, recursive=True)


def with_presets(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if any(preset_files_in(path))]


def _namesakes(files: Sequence[Path]) -> dict[Path, Path]:
    """From each RAW to the JPEG of the same name."""

    def by_stem(suffixes: set[str]) -> dict[str, Path]:
        return {
            str(file).rpartition(".")[0].casefold(): file for file in files if file.suffix.lower() in suffixes
        }

    jpegs = by_stem(TWIN_SUFFIXES)
    return {raw: jpegs[stem] for stem, raw in by_stem(RAW_SUFFIXES).items() if stem in jpegs}
