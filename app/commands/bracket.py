"""Make an exposure bracket from each photo, around its edit."""

import argparse

from app.commands.batching import check_folder, conclude, find, write
from app.commands.options import UsageError, add_batch_options, output_options
from engine.fusion.stops import FURTHEST_STOP, WRITTEN, BracketOptions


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
    options, bracket = output_options(args), _bracket_options(args)
    check_folder(args.output)
    found = find(args, args.output)

    from engine.export.bracket_jobs import bracket_job

    jobs = [bracket_job(source, bracket) for source in found.photos]
    return conclude(write(args, jobs, args.output, options), found, bracket.noun)


def _bracket_options(args: argparse.Namespace) -> BracketOptions:
    try:
        stops = tuple(map(float, args.ev.replace("−", "-").split(",")))
    except ValueError:
        raise UsageError(f"--ev takes numbers between commas, such as --ev=-2,0,2, not {args.ev!r}") from None
    try:
        return BracketOptions(stops, args.write)
    except ValueError as error:
        raise UsageError(error) from error
