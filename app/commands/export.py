"""Enhance photos and folders of photos, and write the results to a folder."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from app.commands.options import UsageError, add_device_option, add_edit_options, apply_edit_options
from engine.edit import Edit
from engine.export.options import FORMATS, IF_EXISTS, PROFILES, ExportOptions

if TYPE_CHECKING:
    from engine.files.scan import Source

INTERRUPTED = 130


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="photos, and folders of photos")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="where the exports go"
    )
    parser.add_argument("--recursive", action="store_true", help="take subfolders too, and keep their tree")
    parser.add_argument(
        "--prefer-jpeg", action="store_true", help="of a RAW and its camera JPEG, use the JPEG"
    )
    add_edit_options(parser)
    add_output_options(parser)
    add_device_option(parser)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output", argument_default=argparse.SUPPRESS).add_argument
    usual = ExportOptions()
    add("--format", metavar="|".join(FORMATS), help=f"({usual.format})")
    add("--bits", type=int, metavar="8|16", help=f"16 needs png or tiff ({usual.bits})")
    add("--quality", type=int, metavar="1..100", help=f"of jpeg, webp and avif ({usual.quality})")
    add("--long-edge", type=int, metavar="PIXELS", help="shrink to fit; never enlarges")
    add("--profile", metavar="|".join(PROFILES), help=f"{', '.join(PROFILES.values())} ({usual.profile})")
    add(
        "--name",
        metavar="TEMPLATE",
        help=f"from {{name}}, {{sequence}}, {{date}} and {{camera}} ({usual.name})",
    )
    add(
        "--if-exists",
        metavar="|".join(IF_EXISTS),
        help=f"for a photo's own earlier export ({usual.if_exists})",
    )
    add("--keep-location", action="store_true", help="keep GPS and place names")
    add(
        "--no-lens-correction",
        dest="lens_correction",
        action="store_false",
        help="leave RAWs as the lens drew them",
    )


def output_options(args: argparse.Namespace) -> ExportOptions:
    try:
        return ExportOptions(
            **{f.name: getattr(args, f.name) for f in fields(ExportOptions) if f.name in args}
        )
    except ValueError as error:
        raise UsageError(error) from error


def run(args: argparse.Namespace) -> int:
    options = output_options(args)
    apply_edit_options(args, Edit())  # a bad value is refused before any work
    if os.path.lexists(args.output) and not os.path.isdir(args.output):  # noqa: PTH112 (never raises)
        raise UsageError(f"the output, {printable(args.output)}, is not a folder")

    from tqdm import tqdm

    from engine.export.batch import Outcome, export_photos
    from engine.export.summary import summarise
    from engine.files.scan import find_photos, starting_edit

    def say(*parts: object) -> None:
        tqdm.write(": ".join(map(printable, parts)), file=sys.stderr)

    scan = find_photos(args.paths, recursive=args.recursive, prefer_jpeg=args.prefer_jpeg, output=args.output)
    for folder, why in scan.unreadable:
        say(folder, "the folder cannot be read", why)
    if not (scan.photos or scan.exports or scan.unreadable):
        raise UsageError(
            "no photos were found" + ("" if args.recursive else "; --recursive looks in subfolders")
        )
    named = set(args.paths)
    photos = [source for source in scan.photos if named.intersection(source.files) or not _left_out(source)]

    from engine.developer import Developer

    developer = Developer(args.device)
    with (
        _quiet_decoders(),
        tqdm(total=len(photos), unit="photo", disable=None, leave=False) as bar,
        _cancel_on_signal() as cancel,
    ):

        def report(outcome: Outcome) -> None:
            bar.update()
            if outcome.message:
                say(outcome.source.path, outcome.message)
            elif bar.disable and outcome.status == "exported":  # a log gets lines in place of the bar
                say("wrote " + str(outcome.output))

        def edit_for(path: Path) -> Edit:
            return apply_edit_options(args, starting_edit(path))

        outcomes = export_photos(photos, args.output, options, edit_for, developer, report, cancel)
    say(summarise(outcomes, rejected=len(scan.photos) - len(photos), passed_over=len(scan.exports)))
    statuses = {outcome.status for outcome in outcomes}
    return INTERRUPTED if "cancelled" in statuses else 1 if "failed" in statuses or scan.unreadable else 0


def printable(value: object) -> str:
    """A file's name must not move the cursor or break the line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(value))


@contextmanager
def _quiet_decoders() -> Iterator[None]:
    """LibRaw and libjpeg write their own complaints straight to descriptor 2; a bad file gets one line."""
    if (usual := sys.__stderr__) is None or usual is not sys.stderr:
        yield
        return
    with (
        os.fdopen(os.dup(2), "w", 1, usual.encoding, "backslashreplace") as terminal,
        Path(os.devnull).open("wb") as nowhere,
        redirect_stderr(terminal),
    ):
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(terminal.fileno(), 2)


def _left_out(source: "Source") -> bool:
    from engine.files.scan import is_rejected
    from engine.saved.lookup import SavedEditError

    with suppress(SavedEditError):  # the export reports it
        return is_rejected(source)
    return False


@contextmanager
def _cancel_on_signal() -> Iterator[threading.Event]:
    """Ctrl+C lets the workers stop cleanly and the summary print. A second one ends the program at once."""
    cancel = threading.Event()

    def handle(number: int, _frame: object) -> None:
        cancel.set()
        signal.signal(number, signal.SIG_DFL)

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield cancel
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
