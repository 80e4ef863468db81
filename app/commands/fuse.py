"""Fuse the frames of a real bracket into one photo, or, with --sets, every bracket in a shoot."""

import argparse
import os
from dataclasses import replace

from app.commands.batching import check_folder, conclude, find, printable, quiet_decoders, say, write
from app.commands.options import UsageError, add_batch_options, output_options
from engine.export.options import FORMATS, plain_name
from engine.fusion.stops import check_frame_count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_batch_options(parser, "FILE|DIR", "the fused file, or with --sets a folder")
    add = parser.add_argument_group("fusion").add_argument
    add("--sets", action="store_true", help="find the brackets among the photos, and fuse each")
    add("--no-align", dest="align", action="store_false", help="take the frames as they lie")
    add("--no-deghost", dest="deghost", action="store_false", help="let what moved show in every place")


def run(args: argparse.Namespace) -> int:
    return _fuse_sets(args) if args.sets else _fuse_one(args)


def _fuse_one(args: argparse.Namespace) -> int:
    _take_format_from_file(args)
    options = output_options(args)
    check_folder(args.output.parent)
    found = find(args, None)  # exports are not passed over: a synthetic bracket's frames are exports

    from engine.fusion.sets import without_fusions

    frames = without_fusions(found.photos)
    try:
        check_frame_count(len(frames))
    except ValueError as error:
        raise UsageError(f"{error}; --sets finds the brackets in a shoot" if frames[1:] else error) from error

    from engine.export.bracket_jobs import fusion_job

    job = fusion_job(frames, file_name=args.output.name, align=args.align, deghost=args.deghost)
    [outcome] = write(args, [job], args.output.parent, options)
    if outcome.output and outcome.output.name != args.output.name:
        say(args.output, f"that name is taken, so the fusion is {outcome.output.name}")
    return conclude([outcome], found, "fusion")


def _fuse_sets(args: argparse.Namespace) -> int:
    options = output_options(args)
    check_folder(args.output)
    found = find(args, None)  # exports are not passed over: a synthetic bracket's frames are exports

    from engine.fusion.sets import find_sets

    with quiet_decoders():
        sets = find_sets(found.photos)
    problems = dict(sets.unreadable)
    for bracket in sets.brackets:
        say(bracket[0].path, "a bracket with " + ", ".join(source.path.name for source in bracket[1:]))
    for source in sets.left_over:
        say(source.path, problems.get(source, "left over, in no bracket"))
    if not sets.brackets:
        raise UsageError("no brackets were found")

    from engine.export.bracket_jobs import fusion_job

    jobs = [fusion_job(bracket, align=args.align, deghost=args.deghost) for bracket in sets.brackets]
    found = replace(found, incomplete=found.incomplete or bool(problems))
    return conclude(write(args, jobs, args.output, options), found, "fusion")


def _take_format_from_file(args: argparse.Namespace) -> None:
    name, form = printable(args.output), plain_name(args.output.suffix)
    if os.path.isdir(args.output) or form not in FORMATS:  # noqa: PTH112 (never raises)
        suffixes = ", ".join(form.suffix for form in FORMATS.values())
        raise UsageError(
            f"the output, {name}, must be a file that ends in one of {suffixes}; --sets takes a folder"
        )
    if plain_name(getattr(args, "format", form)) != form:
        raise UsageError(f"--format {printable(args.format)} does not agree with {name}")
    if "name" in args:
        raise UsageError("--name needs --sets; without it, -o gives the name")
    args.format = form
