"""What the commands that write pictures share: finding the photos, running the batch, and reporting it."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.commands.options import UsageError
from app.commands.photo_options import edit_with_options
from app.signals import stop_signals
from engine.adjust.edit import Edit
from engine.export.options import ExportOptions

if TYPE_CHECKING:
    from engine.export.batch import Outcome
    from engine.export.job import Job
    from engine.files.scan import Source

INTERRUPTED = 130
APPLY_ANYWAY = "use --apply-anyway, or delete that file"


@dataclass(frozen=True)
class Found:
    photos: list["Source"]
    rejected: int = 0
    passed_over: int = 0
    incomplete: bool = False  # something could not be read, and that has been said


def say(*parts: object) -> None:
    from tqdm import tqdm

    tqdm.write(": ".join(map(printable, parts)), file=sys.stderr)


def check_folder(output: Path) -> None:
    if os.path.lexists(output) and not os.path.isdir(output):  # noqa: PTH112 (never raises)
        raise UsageError(f"the output, {printable(output)}, is not a folder")


def find(args: argparse.Namespace, folder: Path | None) -> Found:
    """Earlier exports in the output `folder` are passed over."""
    from engine.files.scan import find_photos

    scan = find_photos(args.paths, recursive=args.recursive, prefer_jpeg=args.prefer_jpeg, output=folder)
    for path, why in scan.unreadable:
        say(path, "the folder cannot be read", why)
    if not (scan.photos or scan.exports or scan.unreadable):
        raise UsageError(
            "no photos were found" + ("" if args.recursive else "; --recursive looks in subfolders")
        )
    named = set(args.paths)
    photos = [one for one in scan.photos if named.intersection(one.files) or not is_left_out(args, one)]
    return Found(photos, len(scan.photos) - len(photos), len(scan.exports), bool(scan.unreadable))


def write(
    args: argparse.Namespace, jobs: Sequence["Job"], folder: Path, options: ExportOptions
) -> list["Outcome"]:
    from tqdm import tqdm

    from engine.develop.developer import Developer
    from engine.export.batch import export_photos

    developer, total = Developer(args.device), sum(len(job.outputs) for job in jobs)
    with (
        quiet_decoders(),
        tqdm(total=total, unit="file", disable=None, leave=False) as bar,
        cancel_on_signal() as cancel,
    ):

        def report(outcome: "Outcome") -> None:
            bar.update()
            if outcome.message:
                say(outcome.source.path, outcome.message)
            elif bar.disable and outcome.status == "exported":  # a log gets lines in place of the bar
                say("wrote " + str(outcome.output))

        return export_photos(jobs, folder, options, partial(edit_for, args), developer, report, cancel)


def edit_for(args: argparse.Namespace, source: "Source") -> Edit:
    from engine.library.edits.opening import starting_edit
    from engine.library.edits.record import DoubtfulEditError, SavedEditError

    try:
        saved = starting_edit(source, despite_doubt=args.apply_anyway)
    except DoubtfulEditError as error:
        raise SavedEditError(f"{error}; {APPLY_ANYWAY}") from error
    return edit_with_options(args, source, saved, partial(say, source.path))


def conclude(outcomes: Sequence["Outcome"], found: Found, noun: str = "photo") -> int:
    """Says what was done, and returns the exit status."""
    from engine.export.batch import summarise

    say(summarise(outcomes, rejected=found.rejected, passed_over=found.passed_over, noun=noun))
    statuses = {outcome.status for outcome in outcomes}
    return INTERRUPTED if "cancelled" in statuses else 1 if "failed" in statuses or found.incomplete else 0


def printable(value: object) -> str:
    """A file's name must not move the cursor or break the line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(value))


@contextmanager
def quiet_decoders() -> Iterator[None]:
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


def is_left_out(args: argparse.Namespace, source: "Source") -> bool:
    from engine.library.edits.opening import is_rejected

    return is_rejected(source, despite_doubt=args.apply_anyway)


@contextmanager
def cancel_on_signal() -> Iterator[threading.Event]:
    """Ctrl+C lets the workers stop cleanly and the summary print. A second one ends the program at once."""
    cancel = threading.Event()

    def handle(number: int, _frame: object) -> None:
        cancel.set()
        signal.signal(number, signal.SIG_DFL)

    numbers = stop_signals() if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield cancel
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
