"""Putting a finished file in its place, whole or not at all, and never over another."""

import os
import re
import secrets
import socket
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from engine.export.listing import TEMPORARY_SUFFIX, Listing, listing_of

_PREFIX = f".flowlight-{zlib.crc32(socket.gethostname().encode()):08x}-"


@contextmanager
def temporary_file(folder: Path, data: bytes | memoryview) -> Iterator[Path]:
    """A hidden file that holds `data`, safely on the disk."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{_PREFIX}{os.getpid()}-{secrets.token_hex(6)}{TEMPORARY_SUFFIX}"
    try:
        with path.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield path
    finally:
        with suppress(OSError):
            path.unlink()


def remove_leftovers(folder: Path, listing: Listing) -> None:
    """The temporary files of exports that were killed on this machine."""
    for name in listing.temporary_names():
        owner = re.fullmatch(rf"{re.escape(_PREFIX)}(\d{{1,9}})-\w+\.part", name)
        if owner and not psutil.pid_exists(int(owner[1])):
            with suppress(OSError):
                (folder / name).unlink()


def publish(
    temporary: Path,
    choices: Iterable[Path],
    is_own: Callable[[Path], bool],
    overwrite: bool,
    listing: Listing | None = None,
) -> tuple[Path, bool]:
    """Takes the first choice that is free or `is_own`. Returns it, and whether the file was put there.

    A batch gives the folder's `listing`, which it has refreshed.
    """
    if listing is None:
        (listing := listing_of(temporary.parent)).refresh()
    listing.keep_up()
    for path in choices:
        if not listing.is_taken(path.name) and _move_if_free(temporary, path):
            listing.add(path.name)
            return path, True
        if is_own(path):
            if overwrite:
                temporary.replace(path)
            return path, overwrite
    raise AssertionError("the choices never end")


def flush_names(folder: Path) -> None:
    """Makes a new name outlast a power cut, where the system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _move_if_free(temporary: Path, path: Path) -> bool:
    """A rename would replace a file that has just appeared; a link fails instead."""
    try:
        try:
            os.link(temporary, path)
        except FileExistsError:
            raise
        except OSError:  # memory cards and many network shares have no links
            path.touch(exist_ok=False)
            try:
                temporary.replace(path)
            except OSError:
                path.unlink()
                raise
    except FileExistsError:
        return False
    return True
