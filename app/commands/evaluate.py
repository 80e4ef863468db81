"""Score the pictures that export would make."""

import argparse
from pathlib import Path

from app.commands.batching import say
from app.commands.options import UsageError, add_device_option, add_edit_options, apply_edit_options
from engine.adjust.edit import GEOMETRY_FIELDS, NEUTRAL, Edit
from engine.training.recipe import TrainingError

MEASURES = ("removed", "brackets", "shade", "flicker", "denoise", "time")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="with input/ and target/, or photos that should not change")
    add("--measure", choices=MEASURES, help="one measure of the automatic edit, in place of the scores")
    add("-o", "--output", type=Path, metavar="DIR", help="for contact sheets with heat maps")
    add("--no-lpips", action="store_true", help="leave out the slowest score, and its download")
    add_edit_options(parser)
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    edit = apply_edit_options(args, Edit())
    is_framed = any(getattr(edit, name) != getattr(NEUTRAL, name) for name in GEOMETRY_FIELDS)
    if args.measure and (args.output or is_framed):
        raise UsageError("--measure takes each photo whole and as it stands, and writes no contact sheets")

    from tqdm import tqdm

    from engine.develop.developer import Developer
    from engine.develop.device_choice import torch_device

    try:
        from engine.training.evaluation.measures import Measures, cases_in
        from engine.training.evaluation.pairs import evaluate, pairs_in
        from engine.training.evaluation.table import print_table
    except ModuleNotFoundError as error:
        raise UsageError(f'{error}. Scoring needs the train extra: pip install ".[train]"') from error
    try:
        if args.measure:
            count = len(cases := cases_in(args.folder, args.measure))
            scoring = Measures(Developer(args.device), edit).take(args.measure, cases)
        else:
            count = len(pairs := pairs_in(args.folder))
            scoring = evaluate(pairs, edit, torch_device(args.device), not args.no_lpips, args.output)
        results = list(tqdm(scoring, total=count, leave=False, disable=None))
    except (TrainingError, OSError) as error:
        raise UsageError(error) from error

    for result in results:
        if result.failure:
            say(result.path, result.failure)
    print_table(results, with_range=bool(args.measure))
    return 0 if all(result.figures for result in results) else 1
