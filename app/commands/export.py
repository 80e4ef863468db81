"""Enhance photos and folders of photos, and write the results to a folder."""

import argparse
import sys
from pathlib import Path

from app.commands.options import add_device_option, add_edit_options, apply_edit_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    add_edit_options(parser)
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    from engine.developer import Developer
    from engine.export.batch import export_photos
    from engine.export.options import ExportOptions
    from engine.files.scan import find_photos, starting_edit

    outcomes = export_photos(
        find_photos(args.paths).photos,
        args.output,
        ExportOptions(),
        lambda path: apply_edit_options(args, starting_edit(path)),
        Developer(args.device),
    )
    failed = [outcome for outcome in outcomes if outcome.status == "failed"]
    for outcome in failed:
        print(f"{outcome.source.path}: {outcome.message}", file=sys.stderr)
    return 1 if failed else 0
