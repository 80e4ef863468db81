"""Enhance photos and folders of photos, and write the results to a folder."""

import argparse
import os
import threading
import time
from functools import partial

from app.commands.batching import (
    Found,
    cancel_on_signal,
    check_folder,
    conclude,
    edit_for,
    find,
    is_left_out,
    printable,
    quiet_decoders,
    say,
    write,
)
from app.commands.options import UsageError, add_batch_options, output_options
from engine.export.options import ExportOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_batch_options(parser)
    parser.add_argument(
        "--watch", action="store_true", help="keep going, and export each photo once as it arrives"
    )


def run(args: argparse.Namespace) -> int:
    options = output_options(args)
    check_folder(args.output)
    if args.watch:
        return _watch(args, options)
    found = find(args, args.output)

    from engine.export.job import photo_job

    return conclude(write(args, list(map(photo_job, found.photos)), args.output, options), found)


def _watch(args: argparse.Namespace, options: ExportOptions) -> int:
    for path in filter(os.path.isfile, args.paths):
        raise UsageError(f"--watch takes folders, and {printable(path)} is a file")

    from engine.develop.developer import Developer
    from engine.tools.watching.arrivals import Arrivals
    from engine.tools.watching.record import WatchRecordError, open_record, record_path
    from engine.tools.watching.report import WatchReport
    from engine.tools.watching.watch import Watch

    folders, report = [path.absolute() for path in args.paths], WatchReport(say)
    edits, rejects = partial(edit_for, args), partial(is_left_out, args)
    try:
        with open_record(args.output) as record, quiet_decoders():
            developer = Developer(args.device)
            arrivals = Arrivals(folders, args.recursive, args.prefer_jpeg, is_known=record.is_unchanged)
            with cancel_on_signal() as stop:
                watch = Watch(arrivals, record, report, args.output, options, edits, rejects, developer, stop)
                say(f"The record of what is exported is {record_path(args.output)}")
                say(f"Watching {', '.join(map(str, args.paths))}. Ctrl+C stops.")
                while not stop.is_set():
                    _rest(watch.step(), stop)
    except WatchRecordError as error:
        raise UsageError(printable(error)) from error
    return conclude(report.outcomes, Found([], rejected=len(report.rejected)))


def _rest(seconds: float, cancel: threading.Event) -> None:
    """Not `cancel.wait`: the signal's handler runs on this thread, and could find the event's lock held."""
    end = time.monotonic() + seconds
    while not cancel.is_set() and time.monotonic() < end:
        time.sleep(0.1)
