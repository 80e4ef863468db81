"""Open the window, to browse, edit and export photos."""

import argparse
from pathlib import Path

from app.commands.options import add_device_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="photos, and folders of photos")
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    from app.window.application import run_window

    return run_window(args.paths, args.device)
