"""Make an exposure bracket from each photo, around its edit."""

import argparse

from app.commands.batching import check_folder, conclude, find, write
from app.commands.options import UsageError, add_batch_options, output_options
from engine.fusion.stops import FURTHEST_STOP, check_frame_count, check_stops

WRITTEN = ("frames", "fusion", "both")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_batch_options(parser)
    add = parser.add_argument_group("bracket").add_argument
    add(
        "--ev",
        default="-2,0,2",
        metavar="STOPS",
        help=f"each within {FURTHEST_STOP:g} of 0; write it with an equals sign (--ev=%(default)s)",
    )
    add("--write", choices=WRITTEN, default="frames", help="the frames, their fusion, or both (%(default)s)")


def run(args: argparse.Namespace) -> int:
    options, stops = output_options(args), _stops(args)
    check_folder(args.output)
    found = find(args, args.output)

    from engine.fusion.jobs import bracket_job

    frames, fusion = args.write != "fusion", args.write != "frames"
    jobs = [bracket_job(source, stops, frames=frames, fusion=fusion) for source in found.photos]
    return conclude(write(args, jobs, args.output, options), found, "file" if fusion else "frame")


def _stops(args: argparse.Namespace) -> list[float]:
    try:
        stops = [float(stop) for stop in args.ev.replace("−", "-").split(",")]
    except ValueError:
        raise UsageError(f"--ev takes numbers between commas, such as --ev=-2,0,2, not {args.ev!r}") from None
    try:
        check_stops(stops)
        if args.write != "frames":
            check_frame_count(len(stops))
    except ValueError as error:
        raise UsageError(error) from error
    return stops
