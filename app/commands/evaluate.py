"""Score the pictures that export would make against their targets."""

import argparse
import csv
import sys
from pathlib import Path
from statistics import fmean

from app.commands.batching import say
from app.commands.options import UsageError, add_device_option, add_edit_options, apply_edit_options
from engine.adjust.edit import Edit
from engine.training.recipe import TrainingError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="with input/ and target/, or photos that should not change")
    add("-o", "--output", type=Path, metavar="DIR", help="for contact sheets with heat maps")
    add("--no-lpips", action="store_true", help="leave out the slowest score, and its download")
    add_edit_options(parser)
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    edit = apply_edit_options(args, Edit())

    from tqdm import tqdm

    from engine.develop.device_choice import torch_device

    try:
        from engine.training.evaluation import evaluate, pairs_in
    except ModuleNotFoundError as error:
        raise UsageError(f'{error}. Scoring needs the train extra: pip install ".[train]"') from error
    try:
        pairs = pairs_in(args.folder)
        scoring = evaluate(pairs, edit, torch_device(args.device), not args.no_lpips, args.output)
        results = list(tqdm(scoring, total=len(pairs), leave=False, disable=None))
    except (TrainingError, OSError) as error:
        raise UsageError(error) from error

    for result in results:
        if result.failure:
            say(result.path, result.failure)
    rows = [(result.path.name, result.figures) for result in results if result.figures]
    if rows:
        names = list(rows[0][1])
        mean = {name: fmean(figures[name] for _, figures in rows) for name in names}
        table = csv.writer(sys.stdout, "excel-tab", lineterminator="\n")
        table.writerow(["photo", *names])
        for label, figures in [*rows, ("mean", mean)]:
            table.writerow([label, *(f"{figures[name]:.3f}" for name in names)])
    return 0 if len(rows) == len(results) else 1
