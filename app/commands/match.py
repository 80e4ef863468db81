"""Bring photos' brightness and white balance into line with a reference, in their saved edits."""

import argparse
import os
from pathlib import Path

from app.commands.batching import edit_for, find, printable, quiet_decoders, say
from app.commands.options import UsageError, add_device_option, add_doubt_option, add_photo_options
from engine.core.errors import PhotoError, reason
from engine.library.edits.opening import read_details
from engine.library.edits.record import Basis, SavedEditError
from engine.library.edits.store import ConflictError, save_edit

_FAILURES = (PhotoError, SavedEditError, ConflictError)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("reference", type=Path, metavar="REFERENCE", help="the photo to match, as its saved edit shows it")
    add_photo_options(parser, "take subfolders too")
    add("--dry-run", action="store_true", help="say the values, and save nothing")
    add_doubt_option(parser)
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    found, own_path = find(args, None), os.path.realpath(args.reference)
    sources = [source for source in found.photos if own_path not in map(os.path.realpath, source.files)]
    if not sources:
        raise UsageError("there are no photos to match, besides the reference")

    from engine.develop.developer import Developer
    from engine.files.read import read_either_half, read_photo, reading
    from engine.files.scan import Source
    from engine.tools.matching.reference import Reference

    def match_and_save(source: Source) -> str:
        with reading():
            details = read_details(source, despite_doubt=args.apply_anyway)
        if details.problem:
            raise details.problem
        development = developer.open(read_either_half(source))
        match = reference.match(development, details.opening)
        if not args.dry_run:
            edit = match.applied_to(details.opening)
            weights = developer.weights_id(edit.style)
            basis = Basis.chosen(edit, development.resolve(edit), development.reading(edit), weights)
            saved = save_edit(details.file, edit, basis, seen=details.record, insist=details.is_doubted)
            if saved.is_only_copy:
                say(source.path, "saved on this computer, not beside the photo")
        values = ", ".join(f"{name} {value:+.2f}" for name, value in match.changes.items())
        return "; ".join([values, *match.notes])

    developer, failed = Developer(args.device), 0
    with quiet_decoders():
        try:
            opened = developer.open(read_photo(args.reference))
            reference = Reference(opened, edit_for(args, Source(args.reference)))
        except _FAILURES as error:
            raise UsageError(f"the reference, {printable(args.reference)}: {error}") from error
        for source in sources:
            try:
                say(source.path, match_and_save(source))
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
