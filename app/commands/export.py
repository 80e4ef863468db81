"""Enhance photos and folders of photos, and write the results to a folder."""

import argparse

from app.commands.batching import check_folder, conclude, find, write
from app.commands.options import add_batch_options, output_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_batch_options(parser)


def run(args: argparse.Namespace) -> int:
    options = output_options(args)
    check_folder(args.output)
    found = find(args, args.output)

    from engine.export.job import photo_job

    return conclude(write(args, list(map(photo_job, found.photos)), args.output, options), found)
