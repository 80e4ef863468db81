"""Train one network from folders of pairs. Run the same command again to resume."""

import argparse
from pathlib import Path

from app.commands.options import UsageError, add_device_option
from engine.training.recipe import ABLATIONS, DEFAULT_STEPS, Recipe, TrainingError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", choices=DEFAULT_STEPS)
    for name, content in (
        ("--pairs", "folders with input/ and target/, whose stems match"),
        ("--photos", "folders of finished photos, to damage and to leave alone"),
        ("--brackets", "folders that hold one folder of exposures for each scene"),
    ):
        parser.add_argument(
            name, type=Path, nargs="+", default=[], required=name == "--pairs", metavar="DIR", help=content
        )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.safetensors")
    parser.add_argument("--steps", type=int, help="batches to train on")
    parser.add_argument("--seed", type=int, default=Recipe.seed)
    parser.add_argument(
        "--validation",
        type=float,
        default=Recipe.validation,
        metavar="SHARE",
        help="of scenes to set aside (0.1)",
    )
    parser.add_argument("--without", choices=ABLATIONS, nargs="+", default=[], help="parts to leave out")
    parser.add_argument(
        "--saturation",
        type=float,
        default=Recipe.saturation,
        metavar="FACTOR",
        help="for crfi and tdn: how much more vivid than the pairs' targets to aim (1)",
    )
    parser.add_argument("--start", type=Path, metavar="FILE.safetensors", help="weights to go on from")
    add_device_option(parser)


def run(args: argparse.Namespace) -> int:
    steps = DEFAULT_STEPS[args.model] if args.steps is None else args.steps
    if steps < 1 or args.seed < 0 or not 0 <= args.validation < 1:
        raise UsageError("--steps must be at least 1, --seed at least 0, and --validation from 0 to below 1")
    if not 0.25 <= args.saturation <= 4:
        raise UsageError("--saturation must be from 0.25 to 4")
    if args.output.suffix != ".safetensors":
        raise UsageError("the output's name must end in .safetensors")

    from engine.develop.device_choice import torch_device
    from engine.training.run import run_recipe

    recipe = Recipe(
        model=args.model,
        pairs=tuple(args.pairs),
        steps=steps,
        photos=tuple(args.photos),
        brackets=tuple(args.brackets),
        seed=args.seed,
        validation=args.validation,
        without=tuple(args.without),
        saturation=args.saturation,
        start=args.start,
    )
    try:
        figures = run_recipe(recipe, args.output, torch_device(args.device))
    except (TrainingError, OSError) as error:
        raise UsageError(error) from error
    for name, value in figures.items():
        print(f"validation {name}: {value:.4g}")
    return 0
