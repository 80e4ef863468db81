"""Write a photo's look, exposure included, as a .cube file for a video editor."""

import argparse
import os
from pathlib import Path

from app.commands.batching import check_folder, edit_for, printable, quiet_decoders, say
from app.commands.options import UsageError, add_device_option, add_edit_options, apply_edit_options
from engine.adjust.edit import Edit
from engine.core.errors import LutError, PhotoError, reason
from engine.export.options import IF_EXISTS
from engine.library.edits.record import SavedEditError
from engine.tools.baking.saving import SUFFIX, save_look

SIDES = (17, 33, 65)  # what video editors and monitors take


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("photo", type=Path, metavar="PHOTO", help="its saved edit is used, if it has one")
    add("-o", "--output", type=Path, required=True, metavar="FILE.cube", help="the file to write")
    add("--size", type=int, choices=SIDES, help="points along each edge (33, or 65 for a dark photo)")
    add("--if-exists", choices=IF_EXISTS, default="rename", help="for this photo's own earlier LUT (rename)")
    add_edit_options(parser)
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    _check(args)

    from engine.develop.developer import Developer
    from engine.files.read import read_photo
    from engine.files.scan import Source

    try:
        edit = edit_for(args, Source(args.photo))
        with quiet_decoders():
            photo = read_photo(args.photo)
        development = Developer(args.device).open(photo)
        look = save_look(development, edit, args.photo, args.output, args.if_exists, args.size)
    except (PhotoError, SavedEditError, LutError) as error:
        say(args.photo, error)
        return 1
    except OSError as error:
        say(args.output, "the LUT cannot be written", reason(error))
        return 1
    if look.path != args.output:
        say(args.output, f"that name is taken, so the LUT is {look.path.name}")
    for loss in look.losses:
        say(args.photo, loss)
    say(f"wrote {look.path}" if look.written else f"skipped {look.path}, which is there already")
    return 0


def _check(args: argparse.Namespace) -> None:
    apply_edit_options(args, Edit())
    if args.output.suffix.lower() != SUFFIX or os.path.isdir(args.output):  # noqa: PTH112 (never raises)
        raise UsageError(f"the output, {printable(args.output)}, must be a file that ends in .cube")
    check_folder(args.output.parent)
    if "lut" in args and os.path.realpath(args.lut.file) == os.path.realpath(args.output):
        raise UsageError(f"the output, {printable(args.output)}, is also the input to --lut")
