"""The shipped styles and the user's own: finding, checking and adding them (docs/reference/styles.md)."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from safetensors.numpy import load

from assets import WEIGHTS
from engine.adjust.edit import STYLES
from engine.core.disk import write_atomically
from engine.core.errors import reason
from engine.library.places import data_folder
from engine.library.style_file import StyleError, encode_style, read_style
from engine.models.network import Weights

SUFFIX = ".safetensors"
LONGEST_NAME = 60  # at four bytes a character, it still fits a file's name
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


def styles_folder() -> Path:
    return data_folder() / "styles"


def style_names() -> tuple[str, ...]:
    """The shipped styles, and then the user's. It opens no file, so a damaged one is listed too."""
    return (*STYLES, *sorted(_user_styles(), key=str.casefold))


def style_path(name: str) -> Path:
    """The file of a style that is there and sound. Raises `StyleError`."""
    if name in STYLES:
        return WEIGHTS / f"{name}{SUFFIX}"
    if not (path := _user_styles().get(unicodedata.normalize("NFC", name))):
        raise StyleError(f"there is no style named {name!r}; choose from {', '.join(style_names())}")
    try:
        cached_weights(path)
    except OSError as error:
        raise StyleError(f"the style {name!r} cannot be read: {reason(error)}") from error
    return path


def cached_weights(path: Path) -> Weights:
    """The same object until the file changes. Any but a shipped file is checked as a style."""
    status = path.stat()
    return _read_once(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)


def check_new_name(name: str, *, replace: bool = False) -> str:
    """The name as it will be listed, if a style may be saved under it. Raises `StyleError`."""
    name = unicodedata.normalize("NFC", name)
    if fault := _fault_in(name):
        raise StyleError(f"{name!r} cannot name a style: {fault}")
    # Whatever the case, since the file may travel to a disk that ignores it.
    taken = next((other for other in _user_styles() if other.casefold() == name.casefold()), None)
    if taken and not replace:
        raise StyleError(f"there is already a style named {taken!r}")
    return taken or name


def save_style(name: str, weights: Weights, *, replace: bool = False) -> Path:
    """Adds a style to the user's, whole or not at all. Raises `StyleError`."""
    name = check_new_name(name, replace=replace)
    content = encode_style(name, weights)
    path = _user_styles().get(name, styles_folder() / f"{name}{SUFFIX}")
    claimed = False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not replace:
            path.touch(exist_ok=False)  # another process may have taken the name since it was checked
            claimed = True
        write_atomically(path, content)
    except OSError as error:
        if claimed:
            path.unlink(missing_ok=True)
        raise StyleError(f"the style {name!r} cannot be saved in {path.parent}: {reason(error)}") from error
    return path


def install_style(file: Path, name: str | None = None, *, replace: bool = False) -> str:
    """Copies in a colleague's file, by default under its own name, and returns the name."""
    weights = read_style(file)
    name = check_new_name(file.stem if name is None else name, replace=replace)
    save_style(name, weights, replace=replace)
    return name


def _fault_in(name: str) -> str:
    """Why some system could not hold the name as a file's, if so."""
    if not 0 < len(name) <= LONGEST_NAME:
        return f"it needs 1 to {LONGEST_NAME} characters"
    if not name.isprintable() or set(name) & set('/\\:*?"<>|'):
        return 'it may not hold / \\ : * ? " < > | or unprintable characters'
    if name[0] in ". -" or name[-1] in ". ":
        return "it may not start with a dot, space or dash, or end with a dot or space"
    if _RESERVED.fullmatch(name):
        return "Windows keeps that name for a device"
    if name.casefold() in STYLES:
        return "a style that comes with Flowlight has that name"
    return ""


def _user_styles() -> dict[str, Path]:
    """Names are looked up here and never joined to a path, so one from a sidecar cannot lead elsewhere."""
    try:
        files = [file for file in styles_folder().iterdir() if file.suffix == SUFFIX]
    except OSError:
        return {}
    named = {unicodedata.normalize("NFC", file.stem): file for file in files}
    return {name: file for name, file in named.items() if not _fault_in(name)}


@lru_cache(maxsize=64)
def _read_once(path: Path, _modified: int, _changed: int, _size: int) -> Weights:
    return load(path.read_bytes()) if path.parent == WEIGHTS else read_style(path)
