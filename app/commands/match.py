"""Bring photos' brightness and white balance into line with a reference, in their saved edits."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from app.commands.batching import edit_for, find, printable, quiet_decoders, say
from app.commands.options import UsageError, add_device_option, add_doubt_option
from engine.core.errors import PhotoError, reason
from engine.library.edits.opening import read_details
from engine.library.edits.record import Basis, SavedEditError
from engine.library.edits.store import ConflictError, save_edit

if TYPE_CHECKING:
    from engine.develop.developer import Developer
    from engine.files.scan import Source
    from engine.tools.matching.reference import Match, Reference

_FAILURES = (PhotoError, SavedEditError, ConflictError)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("reference", type=Path, metavar="REFERENCE", help="the photo to match, as its saved edit shows it")
    add("paths", nargs="+", type=Path, metavar="PATH", help="photos, and folders of photos")
    add("--recursive", action="store_true", help="take subfolders too")
    add("--prefer-jpeg", action="store_true", help="of a RAW and its camera JPEG, use the JPEG")
    add("--dry-run", action="store_true", help="say the values, and save nothing")
    add_doubt_option(parser)
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    found, own_path = find(args, None), os.path.realpath(args.reference)
    sources = [source for source in found.photos if own_path not in map(os.path.realpath, source.files)]
    if not sources:
        raise UsageError("there are no photos to match, besides the reference")

    from engine.develop.developer import Developer
    from engine.files.read import read_photo
    from engine.files.scan import Source
    from engine.tools.matching.reference import Reference

    developer, failed = Developer(args.device), 0
    with quiet_decoders():
        try:
            reference = Reference(
                developer.open(read_photo(args.reference)), edit_for(args, Source(args.reference))
            )
        except _FAILURES as error:
            raise UsageError(f"the reference, {printable(args.reference)}: {error}") from error
        for source in sources:
            try:
                say(source.path, _describe(_match(source, reference, developer, args)))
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


def _match(source: Source, reference: Reference, developer: Developer, args: argparse.Namespace) -> Match:
    from engine.files.read import read_either_half, reading

    with reading():
        details = read_details(source, despite_doubt=args.apply_anyway)
    if details.problem:
        raise details.problem
    development = developer.open(read_either_half(source))
    match = reference.match(development, details.opening)
    if not args.dry_run:
        edit = match.applied_to(details.opening)
        weights = developer.weights_id(edit.style)
        basis = Basis.chosen(edit, development.resolve(edit), development.suggested_t_for(edit), weights)
        if save_edit(details.file, edit, basis, seen=details.record, insist=details.is_doubted).is_only_copy:
            say(source.path, "saved on this computer, not beside the photo")
    return match


def _describe(match: Match) -> str:
    values = ", ".join(f"{name} {value:+.2f}" for name, value in match.changes.items())
    return "; ".join([values, *match.notes])
