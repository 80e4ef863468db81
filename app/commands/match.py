"""Bring photos' brightness and white balance into line with a reference, in their saved edits."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from app.commands.batching import find, printable, quiet_decoders, say
from app.commands.options import UsageError, add_device_option
from app.state.reading import read_pixels
from app.state.wording import match_notes
from engine.files.errors import PhotoError, reason
from engine.saved.fingerprint import fingerprint_of
from engine.saved.lookup import SavedEditError, find_record
from engine.saved.record import Basis
from engine.saved.store import ConflictError, save_edit

if TYPE_CHECKING:
    from engine.developer import Developer
    from engine.files.scan import Source
    from engine.matching.reference import Match, Reference

_FAILURES = (PhotoError, SavedEditError, ConflictError)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("reference", type=Path, metavar="REFERENCE", help="the photo to match, as its saved edit shows it")
    add("paths", nargs="+", type=Path, metavar="PATH", help="photos, and folders of photos")
    add("--recursive", action="store_true", help="take subfolders too")
    add("--prefer-jpeg", action="store_true", help="of a RAW and its camera JPEG, use the JPEG")
    add("--dry-run", action="store_true", help="say the values, and save nothing")
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    found, own_path = find(args, None), os.path.realpath(args.reference)
    sources = [source for source in found.photos if own_path not in map(os.path.realpath, source.files)]
    if not sources:
        raise UsageError("there are no photos to match, besides the reference")

    from engine.developer import Developer
    from engine.files.read import read_photo
    from engine.files.scan import starting_edit
    from engine.matching.reference import Reference

    developer, failed = Developer(args.device), 0
    with quiet_decoders():
        try:
            reference = Reference(developer.open(read_photo(args.reference)), starting_edit(args.reference))
        except _FAILURES as error:
            raise UsageError(f"the reference, {printable(args.reference)}: {error}") from error
        for source in sources:
            try:
                say(source.path, _describe(_match(source, reference, developer, save=not args.dry_run)))
            except _FAILURES as error:
                failed += 1
                say(source.path, error)
            except OSError as error:
                failed += 1
                say(source.path, "its edit cannot be saved", reason(error))
    counts = {"matched": len(sources) - failed, "failed": failed, "rejected and left out": found.rejected}
    summary = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    say(summary + ("; nothing was saved" if args.dry_run else ""))
    return int(failed > 0 or found.incomplete)


def _match(source: Source, reference: Reference, developer: Developer, *, save: bool) -> Match:
    from engine.files.read import reading
    from engine.files.scan import starting_edit

    with reading():
        fingerprint = fingerprint_of(source.path)
    record = find_record(source.path, fingerprint)
    edit = record.edit if record else starting_edit(source.path)
    match = reference.match(developer.open(read_pixels(source, fingerprint)), edit)
    if save:
        # Auto denoise follows t, so what it chose before is no longer a basis.
        basis, seen = Basis(weights=developer.weights_id(edit.style)), record.saved if record else None
        if not save_edit(source.path, fingerprint, match.applied_to(edit), basis, seen=seen).has_sidecar:
            say(source.path, "saved on this computer, not beside the photo")
    return match


def _describe(match: Match) -> str:
    values = ", ".join(f"{name} {value:+.2f}" for name, value in match.changes.items())
    return "; ".join([values, *match_notes(match)])
